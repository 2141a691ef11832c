// SPDX-License-Identifier: MIT
// A serial port: 8 data bits, no parity, one stop bit. Bits are sampled in their middle, and a
// byte without its stop bit is dropped. It can send at a terminal's rate, but always listens at
// the link's, so that a host can reset a board that stands alone.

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

    output reg        rx_valid,
    output reg  [7:0] rx_byte,
    input  wire       tx_valid,  // only while not busy
    input  wire [7:0] tx_byte,
    input  wire       to_terminal,
    output reg        tx_busy
);

  localparam CLOCKS_PER_BIT = (CLOCK_KHZ * 1000 + BAUD / 2) / BAUD;
  localparam TERMINAL_CLOCKS = (CLOCK_KHZ * 1000 + `OSE_TERMINAL_BAUD / 2) / `OSE_TERMINAL_BAUD;
  localparam W = $clog2(CLOCKS_PER_BIT), TX_W = $clog2(CLOCKS_PER_BIT + TERMINAL_CLOCKS);
  localparam [31:0] WHOLE_BIT = CLOCKS_PER_BIT - 1, HALF_BIT = CLOCKS_PER_BIT / 2 - 1;
  localparam [31:0] TERMINAL_BIT = TERMINAL_CLOCKS - 1;

  reg [1:0]   rx_synchronised;
  reg [W-1:0] rx_timer;
  reg [3:0]   rx_bit;
  reg         rx_busy;
  wire        level = rx_synchronised[1];

  always @(posedge clk) begin
    rx_synchronised <= {rx_synchronised[0], rx};
    rx_timer        <= rx_timer - 1'd1;
    rx_valid        <= 1'b0;
    if (power_on || !rx_busy) begin
      rx_busy  <= !power_on && !level;
      rx_timer <= HALF_BIT[W-1:0];
      rx_bit   <= 4'd0;
    end else if (rx_timer == 0) begin
      rx_timer <= WHOLE_BIT[W-1:0];
      rx_bit   <= rx_bit + 4'd1;
      rx_busy  <= rx_bit == 4'd0 ? !level : rx_bit != 4'd9;
      if (rx_bit == 4'd9) rx_valid <= level;
      else rx_byte <= {level, rx_byte[7:1]};
    end
  end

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
