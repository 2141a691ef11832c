// SPDX-License-Identifier: MIT
// A counter that is loaded, holds, or takes one away.

`default_nettype none

module osecpu_countdown #(
    parameter W = 8
) (
    input  wire         clk,
    input  wire         counts,  // or else it loads
    input  wire         holds,   // instead of counting
    input  wire [W-1:0] start,
    output reg  [W-1:0] count,
    output wire         more     // low just when it counts from zero; unknown while it loads
);

  assign more = holds || count != 0;

  always @(posedge clk)
    if (!counts) count <= start;
    else if (!holds) count <= count - 1'd1;

endmodule
