// SPDX-License-Identifier: MIT
// A counter that is loaded, holds, or takes one away. It adds `counts` to every bit, and `holds` as
// the carry, so one cell a bit does it all, where Yosys would use more than two. It has no enable
// or reset, since nextpnr breaks a chain whose tiles have more than 32 inputs.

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

  wire [W:0]   carry;
  wire [W-1:0] next;

  assign carry[0] = holds;
  assign more     = carry[W];

  genvar n;
  generate
    for (n = 0; n < W; n = n + 1) begin : each
      // I2 ? I1 ^ I2 ^ I3 : I0
      SB_LUT4 #(.LUT_INIT(16'hca3a)) sum (
          .I0(start[n]), .I1(count[n]), .I2(counts), .I3(carry[n]), .O(next[n])
      );
      SB_CARRY chain (.I0(count[n]), .I1(counts), .CI(carry[n]), .CO(carry[n+1]));
    end
  endgenerate

  always @(posedge clk) count <= next;

endmodule
