// SPDX-License-Identifier: MIT
// The portable osecpu_mul16 on one DSP block. Synthesise without -dsp, which would rewrite the
// block's registers.

`default_nettype none

module osecpu_mul16 #(
    parameter LATENCY = 1
) (
    input  wire        clk,
    input  wire [15:0] a,
    input  wire [15:0] b,
    output wire [31:0] product
);

  wire unused_carry, unused_accumulator_carry, unused_sign;

  SB_MAC16 #(
      .A_REG(LATENCY == 2), .B_REG(LATENCY == 2), .PIPELINE_16x16_MULT_REG2(1'b1),
      .TOPOUTPUT_SELECT(2'd3), .BOTOUTPUT_SELECT(2'd3)
  ) dsp (
      .CLK(clk), .CE(1'b1), .A(a), .B(b), .C(16'd0), .D(16'd0), .O(product),
      .AHOLD(1'b0), .BHOLD(1'b0), .CHOLD(1'b0), .DHOLD(1'b0), .IRSTTOP(1'b0), .IRSTBOT(1'b0),
      .ORSTTOP(1'b0), .ORSTBOT(1'b0), .OLOADTOP(1'b0), .OLOADBOT(1'b0), .ADDSUBTOP(1'b0),
      .ADDSUBBOT(1'b0), .OHOLDTOP(1'b0), .OHOLDBOT(1'b0), .CI(1'b0), .ACCUMCI(1'b0),
      .SIGNEXTIN(1'b0), .CO(unused_carry), .ACCUMCO(unused_accumulator_carry),
      .SIGNEXTOUT(unused_sign)
  );

endmodule
