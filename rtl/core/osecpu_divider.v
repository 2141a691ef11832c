// SPDX-License-Identifier: MIT
// Unsigned division beside the pipeline. It takes 32 cycles and one more for each 1 in the
// quotient: a trial subtraction is acted on a cycle later, so no logic follows the carry chain.

`default_nettype none

module osecpu_divider (
    input  wire        clk,
    input  wire        start,
    input  wire [31:0] dividend,
    input  wire [31:0] not_divisor,

    output wire        busy,
    output reg  [31:0] quotient,
    output reg  [31:0] remainder
);

  reg [31:0] subtrahend, difference;
  reg [4:0]  step;
  reg        shifting, tried, borrowed;

  // `shifting` is the 33rd bit only to keep the borrow's register in the carry chain's last cell.
  wire [31:0] shifted = {remainder[30:0], quotient[31]};
  wire [32:0] trial   = {shifting, shifted} + {1'b0, subtrahend} + 33'd1;
  wire        fitted  = tried && !borrowed;

  assign busy = shifting || tried;

  always @(posedge clk) begin
    {borrowed, difference} <= trial;
    tried <= shifting && !fitted && !start;
    if (start) begin
      subtrahend <= not_divisor;
      quotient   <= dividend;
      remainder  <= 32'd0;
      step       <= 5'd0;
      shifting   <= 1'b1;
    end else if (fitted) begin
      remainder   <= difference;
      quotient[0] <= 1'b1;
    end else if (shifting) begin
      remainder <= shifted;
      quotient  <= {quotient[30:0], 1'b0};
      step      <= step + 5'd1;
      shifting  <= step != 5'd31;
    end
  end

endmodule
