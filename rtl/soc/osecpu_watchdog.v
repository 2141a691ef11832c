// SPDX-License-Identifier: MIT
// Counts down the milliseconds that were last written, and bites at the tick that finds none left,
// so never early. Writing 0 stops it.

`default_nettype none

module osecpu_watchdog (
    input  wire        clk,
    input  wire        reset,   // with a value of zero
    input  wire        millisecond,

    input  wire [1:0]  writes,  // of each byte
    input  wire [15:0] value,
    output wire [15:0] left,

    output reg         bites
);

  wire [1:0] unused_more;
  reg        armed;

  wire [1:0] counts = reset ? 2'b00 : ~writes;
  wire       is_zero = left == 16'd0, steps = millisecond && !is_zero;

  always @(posedge clk) begin
    bites <= millisecond && armed && is_zero && !reset;
    if (counts != 2'b11) armed <= 1'b0;
    else if (millisecond) armed <= !is_zero;
  end

  osecpu_countdown #(8) bytes[1:0] (
      .clk(clk), .counts(counts), .holds({!steps || left[7:0] != 8'd0, !steps}), .start(value),
      .count(left), .more(unused_more)
  );

endmodule
