// SPDX-License-Identifier: MIT
// The system as the simulator drives it: through the UART's pins, or, for speed, in whole bytes.

`default_nettype none

module osecpu_harness #(
    parameter CLOCK_KHZ = 48000,
    parameter BAUD      = 3000000
) (
    input  wire        clk,
    input  wire        power_on,
    input  wire        uses_pins,

    input  wire        rx,
    output wire        tx,
    input  wire        byte_in_valid,
    input  wire [7:0]  byte_in,
    output wire        tx_valid,
    output wire [7:0]  tx_byte,

    output wire        starved,
    output wire        retired,
    output wire        retired_writes,
    output wire [13:0] retired_pc,
    output wire [7:0]  retired_row,
    output wire [6:0]  retired_tag,
    output wire [31:0] retired_value
);

  wire [7:0] uart_byte;
  wire       uart_valid, uart_busy;

  // Registered, so that no logic hangs on an input and has to be evaluated twice a cycle.
  reg [7:0] rx_byte;
  reg       rx_valid, paced;

  always @(posedge clk) begin
    paced    <= uses_pins;
    rx_valid <= paced ? uart_valid : byte_in_valid;
    rx_byte  <= paced ? uart_byte : byte_in;
  end

  osecpu_uart #(.CLOCKS_PER_BIT(CLOCK_KHZ * 1000 / BAUD)) uart (
      .clk(clk), .power_on(power_on), .rx(rx), .tx(tx), .rx_valid(uart_valid), .rx_byte(uart_byte),
      .tx_valid(tx_valid && paced), .tx_byte(tx_byte), .tx_busy(uart_busy)
  );

  osecpu_system #(.CLOCK_KHZ(CLOCK_KHZ)) system (
      .clk(clk), .power_on(power_on), .rx_valid(rx_valid), .rx_byte(rx_byte), .tx_valid(tx_valid),
      .tx_byte(tx_byte), .tx_busy(uart_busy), .starved(starved), .retired(retired),
      .retired_writes(retired_writes), .retired_pc(retired_pc), .retired_row(retired_row),
      .retired_tag(retired_tag), .retired_value(retired_value)
  );

endmodule
