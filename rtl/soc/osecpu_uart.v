// SPDX-License-Identifier: MIT
// The console's serial port: 8 data bits, no parity, one stop bit. It sends at the link's rate or a
// terminal's, and listens at both at once, so that a host can reset a board that stands alone.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_uart #(
    parameter CLOCK_KHZ = 48000,
    parameter BAUD      = 3000000
) (
    input  wire       clk,
    input  wire       power_on,
    input  wire       rx,
    output wire       tx,

    output wire       rx_valid,
    output wire [7:0] rx_byte,
    output wire       terminal_valid,
    output wire [7:0] terminal_byte,
    input  wire       tx_valid,  // only while not busy
    input  wire [7:0] tx_byte,
    input  wire       to_terminal,
    output reg        tx_busy
);

  localparam CLOCKS_PER_BIT = (CLOCK_KHZ * 1000 + BAUD / 2) / BAUD;
  localparam TERMINAL_CLOCKS = (CLOCK_KHZ * 1000 + `OSE_TERMINAL_BAUD / 2) / `OSE_TERMINAL_BAUD;
  localparam TX_W = $clog2(CLOCKS_PER_BIT + TERMINAL_CLOCKS);
  localparam [31:0] WHOLE_BIT = CLOCKS_PER_BIT - 1, TERMINAL_BIT = TERMINAL_CLOCKS - 1;

  reg [1:0] rx_synchronised;
  always @(posedge clk) rx_synchronised <= {rx_synchronised[0], rx};

  osecpu_uart_in #(.CLOCKS_PER_BIT(CLOCKS_PER_BIT)) link (
      .clk(clk), .power_on(power_on), .level(rx_synchronised[1]), .valid(rx_valid), .value(rx_byte)
  );

  generate
    if (TERMINAL_CLOCKS == CLOCKS_PER_BIT) begin : one_rate
      assign {terminal_valid, terminal_byte} = {rx_valid, rx_byte};
    end else begin : two_rates
      osecpu_uart_in #(.CLOCKS_PER_BIT(TERMINAL_CLOCKS)) terminal (
          .clk(clk), .power_on(power_on), .level(rx_synchronised[1]), .valid(terminal_valid),
          .value(terminal_byte)
      );
    end
  endgenerate

  // Inverted, so that the line idles high from configuration on.
  reg [8:0]      tx_inverted;
  reg [TX_W-1:0] tx_timer;
  reg [3:0]      tx_bit;
  reg            tx_due;

  assign tx = !tx_inverted[0];

  always @(posedge clk) begin
    tx_due <= tx_busy && tx_timer == 1;
    if (tx_busy && !tx_due) tx_timer <= tx_timer - 1'd1;
    else tx_timer <= to_terminal ? TERMINAL_BIT[TX_W-1:0] : WHOLE_BIT[TX_W-1:0];
    if (power_on) begin
      tx_inverted <= 9'd0;
      tx_busy     <= 1'b0;
    end else if (!tx_busy) begin
      tx_inverted <= {~tx_byte, tx_valid};
      tx_bit      <= 4'd0;
      tx_busy     <= tx_valid;
    end else if (tx_due) begin
      tx_inverted <= {1'b0, tx_inverted[8:1]};
      tx_bit      <= tx_bit + 4'd1;
      tx_busy     <= tx_bit != 4'd9;
    end
  end

endmodule
