// SPDX-License-Identifier: MIT
// While it runs, a pulse in every `divider` + 1 cycles.

`default_nettype none

module osecpu_prescaler (
    input  wire       clk,
    input  wire       runs,
    input  wire [7:0] divider,
    output reg        tick
);

  wire [7:0] left;
  wire       unused_more;

  always @(posedge clk) tick <= runs && left == 8'd0;

  osecpu_countdown #(8) cycles (
      .clk(clk), .counts(runs && left != 8'd0), .holds(1'b0), .start(divider), .count(left),
      .more(unused_more)
  );

endmodule
