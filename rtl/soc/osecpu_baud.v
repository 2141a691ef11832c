// SPDX-License-Identifier: MIT
// A pulse in the middle of each bit, from when it starts to run. It counts half bits, and gives an
// odd cycle to the second half.

`default_nettype none

module osecpu_baud (
    input  wire        clk,
    input  wire        runs,
    input  wire [15:0] divider,  // cycles a bit
    output reg         middle
);

  wire [14:0] left;
  wire        unused_more;
  reg         counts, second;

  wire ends = counts && left == (second && divider[0] ? 15'd1 : 15'd2);

  always @(posedge clk)
    if (!runs) {counts, second, middle} <= 3'd0;
    else {counts, second, middle} <= {!ends, second ^ ends, ends && !second};

  osecpu_countdown #(15) cycles (
      .clk(clk), .counts(counts), .holds(1'b0), .start(divider[15:1]), .count(left),
      .more(unused_more)
  );

endmodule
