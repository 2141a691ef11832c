// SPDX-License-Identifier: MIT
// The iCEBreaker. Its 12 MHz oscillator is on the PLL's own pad; the build sets the parameters
// from board.mk.

`default_nettype none

module osecpu_board #(
    parameter CLOCK_KHZ    = 48000,
    parameter BAUD         = 3000000,
    parameter DIVR         = 0,
    parameter DIVF         = 63,
    parameter DIVQ         = 4,
    parameter FILTER_RANGE = 1
) (
    input  wire oscillator,
    input  wire rx,
    output wire tx
);

  wire clk, clock_steady;

  SB_PLL40_PAD #(
      .FEEDBACK_PATH("SIMPLE"), .DIVR(DIVR[3:0]), .DIVF(DIVF[6:0]), .DIVQ(DIVQ[2:0]),
      .FILTER_RANGE(FILTER_RANGE[2:0])
  ) pll (
      .PACKAGEPIN(oscillator), .PLLOUTGLOBAL(clk), .LOCK(clock_steady), .RESETB(1'b1),
      .BYPASS(1'b0)
  );

  osecpu_soc #(.CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) soc (
      .clk(clk), .clock_steady(clock_steady), .rx(rx), .tx(tx)
  );

endmodule
