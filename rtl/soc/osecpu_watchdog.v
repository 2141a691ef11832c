// SPDX-License-Identifier: MIT
// Counts down the milliseconds that were last written, and bites a tick after they run out, so
// never early. Writing 0 stops it.

`default_nettype none

module osecpu_watchdog (
    input  wire        clk,
    input  wire        reset,
    input  wire        millisecond,

    input  wire [1:0]  writes,  // of each byte
    input  wire [15:0] value,
    output wire [15:0] left,

    output reg         bites
);

  wire [1:0] more;
  reg  [1:0] nonzero;
  reg        armed;

  wire       counts = !reset && writes == 2'd0;
  wire [1:0] steps  = {nonzero == 2'b10, nonzero != 2'b00} & {2{millisecond && counts}};

  always @(posedge clk) begin
    nonzero <= more;
    bites   <= millisecond && counts && armed && nonzero == 2'b00;
    if (!counts) armed <= 1'b0;
    else if (millisecond) armed <= nonzero != 2'b00;
  end

  osecpu_countdown #(8) bytes[1:0] (
      .clk(clk), .reset(reset), .enable(writes | steps), .counts(counts), .start(value),
      .count(left), .more(more)
  );

endmodule
