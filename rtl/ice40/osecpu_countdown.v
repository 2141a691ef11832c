// SPDX-License-Identifier: MIT
// A counter that an enabled cycle loads, or takes one from. Adding `counts` to every bit lets one
// cell a bit hold the sum, the choice and the test for zero, where Yosys would use more than two.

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

  wire [W:0]   carry;
  wire [W-1:0] next;

  assign carry[0] = 1'b0;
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

  always @(posedge clk)
    if (reset) count <= 0;
    else if (enable) count <= next;

endmodule
