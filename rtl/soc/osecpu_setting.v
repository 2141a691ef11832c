// SPDX-License-Identifier: MIT
// A device's register that keeps what is written to it, byte by byte.

`default_nettype none

module osecpu_setting #(
    parameter         W        = 32,
    parameter [W-1:0] KEPT     = {W{1'b1}},  // the other bits stay as at reset
    parameter [W-1:0] AT_RESET = 0
) (
    input  wire         clk,
    input  wire         reset,
    input  wire         write,
    input  wire [3:0]   lanes,
    input  wire [31:0]  value,
    output reg  [W-1:0] setting
);

  wire unused_bits = &{lanes, value};
  integer n;

  always @(posedge clk)
    if (reset) setting <= AT_RESET;
    else if (write)
      for (n = 0; n < W; n = n + 1) if (KEPT[n] && lanes[n/8]) setting[n] <= value[n];

endmodule
