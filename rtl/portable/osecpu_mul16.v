// SPDX-License-Identifier: MIT
// An unsigned 16 x 16 product, one or two cycles after its operands.

`default_nettype none

module osecpu_mul16 #(
    parameter LATENCY = 1
) (
    input  wire        clk,
    input  wire [15:0] a,
    input  wire [15:0] b,
    output reg  [31:0] product
);

  reg [15:0] a_delayed, b_delayed;

  always @(posedge clk) begin
    a_delayed <= a;
    b_delayed <= b;
    product   <= LATENCY == 2 ? a_delayed * b_delayed : a * b;
  end

endmodule
