// SPDX-License-Identifier: MIT
// A periodic timer. It reloads itself between two ticks, which takes five cycles, so it never
// drifts. A write restarts it, and a period of 0 stops it.

`default_nettype none

module osecpu_timer (
    input  wire        clk,
    input  wire        reset,
    input  wire        microsecond,

    input  wire        write,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,
    output wire [31:0] period,

    output wire        expires
);

  wire [31:0] unused_count;
  wire        more;
  reg         counts, running, was_running;

  assign expires = was_running && !running;

  always @(posedge clk) begin
    counts      <= !(reset || write || expires);
    running     <= more;
    was_running <= running && counts && !write;
  end

  osecpu_setting length (
      .clk(clk), .reset(reset), .write(write), .lanes(lanes), .value(value), .setting(period)
  );

  osecpu_countdown #(32) left (
      .clk(clk), .reset(1'b0), .enable(!counts || microsecond && running), .counts(counts),
      .start(period), .count(unused_count), .more(more)
  );

endmodule
