// SPDX-License-Identifier: MIT
// A counter that an enabled cycle loads, or takes one from.

`default_nettype none

module osecpu_countdown #(
    parameter W = 8
) (
    input  wire         clk,
    input  wire         reset,
    input  wire         enable,
    input  wire         counts,  // or else it loads
    input  wire [W-1:0] start,
    output reg  [W-1:0] count,
    output wire         more     // it counts, and is above zero
);

  assign more = counts && count != 0;

  always @(posedge clk)
    if (reset) count <= 0;
    else if (enable) count <= counts ? count - 1'd1 : start;

endmodule
