// SPDX-License-Identifier: MIT
// The programs' UART: its registers, and a queue each way in the two halves of one block RAM.
//
//   a store -> queue 1 -> osecpu_serial_out        osecpu_serial_in -> queue 0 -> oldest -> a load
//
// A store has the memory's write port first, and the transmitter its read port.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_serial (
    input  wire        clk,
    input  wire        reset,

    input  wire        write,
    input  wire        was_read,
    input  wire [1:0]  word,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,
    output wire [8:0]  data,
    output wire [3:0]  status,
    output wire [26:0] control,
    output wire        interrupt,

    output wire [3:0]  rows,
    output wire        tx,
    input  wire [3:0]  rx  // of each row, synchronised
);

  // No byte is used that was read while it was written.
  (* no_rw_check *) reg [7:0] queues[0:511];

  wire [7:0]  rx_data;
  wire        arrives, spoils, tx_free, tx_busy;
  reg  [8:0]  rx_head, rx_tail, tx_head, tx_tail;  // the top bit tells full from empty
  reg  [7:0]  fetched, oldest;
  reg         rx_waits, rx_fetched, tx_fetches, tx_fetched, received, overrun;
  reg  [1:0]  was_received;

  wire rx_empty = rx_head == rx_tail, rx_full = rx_head == (rx_tail ^ 9'h100);
  wire tx_empty = tx_head == tx_tail, tx_full = tx_head == (tx_tail ^ 9'h100);

  wire at_data  = word == `OSE_UART_DATA && lanes[0];
  wire sends    = write && at_data;
  wire drops    = was_read && at_data && was_received[1];  // as the load saw it
  wire rx_takes = rx_fetched && !received;
  wire rx_puts  = rx_waits && !write;
  wire forgives = write && word == `OSE_UART_STATUS && lanes[0] && value[`OSE_UART_OVERRUN];

  assign data      = {!received, oldest};
  assign status    = {overrun, tx_empty && !tx_busy, !tx_full, received};
  assign rows      = control[`OSE_UART_ROWS];
  assign interrupt = |(status[2:0] & control[26:24]);

  always @(posedge clk) begin
    if (sends && !tx_full || rx_puts && !rx_full)
      queues[write ? {1'b1, tx_head[7:0]} : {1'b0, rx_head[7:0]}] <= write ? value[7:0] : rx_data;
    fetched <= queues[tx_fetches ? {1'b1, tx_tail[7:0]} : {1'b0, rx_tail[7:0]}];

    was_received <= {was_received[0], received};
    if (reset || drops) {received, oldest} <= 9'd0;
    else if (rx_takes) {received, oldest} <= {1'b1, fetched};

    if (reset) begin
      {rx_head, rx_tail, tx_head, tx_tail}                    <= 36'd0;
      {rx_waits, rx_fetched, tx_fetches, tx_fetched, overrun} <= 5'd0;
    end else begin
      if (rx_puts && !rx_full) rx_head <= rx_head + 9'd1;
      if (rx_takes) rx_tail <= rx_tail + 9'd1;
      if (sends && !tx_full) tx_head <= tx_head + 9'd1;
      if (tx_fetched) tx_tail <= tx_tail + 9'd1;
      rx_waits   <= arrives || rx_waits && write && !spoils;
      rx_fetched <= !rx_empty && !tx_fetches && !rx_takes;
      tx_fetches <= !tx_empty && tx_free && !tx_fetches && !tx_fetched;
      tx_fetched <= tx_fetches;
      overrun    <= overrun && !forgives || sends && tx_full ||
                    rx_waits && (write ? spoils : rx_full);
    end
  end

  osecpu_setting #(.W(27), .KEPT(27'h70fffff)) settings (
      .clk(clk), .reset(reset), .write(write && word == `OSE_UART_CONTROL), .lanes(lanes),
      .value(value), .setting(control)
  );

  osecpu_serial_in receiver (
      .clk(clk), .reset(reset), .divider(control[`OSE_UART_DIVIDER]), .rx(&(rx | ~rows)),
      .arrives(arrives), .spoils(spoils), .data(rx_data)
  );

  osecpu_serial_out transmitter (
      .clk(clk), .reset(reset), .divider(control[`OSE_UART_DIVIDER]), .waiting(!tx_empty),
      .load(tx_fetched), .data(fetched), .free(tx_free), .busy(tx_busy), .tx(tx)
  );

endmodule
