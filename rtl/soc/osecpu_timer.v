// SPDX-License-Identifier: MIT
// A periodic timer. A write restarts it, and a period of 0 stops it.
//
// It expires at the tick that finds its count at zero. Then it loads the period and at once takes
// one away, all before the next tick, so it never drifts. If that step finds zero, it stops.

`default_nettype none

module osecpu_timer (
    input  wire        clk,
    input  wire        reset,
    input  wire        microsecond,

    input  wire        write,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,

    output wire        expires
);

  wire [31:0] period, unused_count;
  wire        more;
  reg         counts, holds, had_more, runs;
  reg  [1:0]  loaded;  // one and two cycles ago

  wire restarts = reset || write || expires;

  assign expires = runs && !had_more;

  always @(posedge clk) begin
    counts   <= !restarts;
    holds    <= counts && !(microsecond && runs);
    had_more <= more;
    loaded   <= restarts ? 2'b00 : {loaded[0], !counts};
    runs     <= !restarts && (runs || loaded[1] && had_more);
  end

  osecpu_setting length (
      .clk(clk), .reset(reset), .write(write), .lanes(lanes), .value(value), .setting(period)
  );

  osecpu_countdown #(32) left (
      .clk(clk), .counts(counts), .holds(holds), .start(period), .count(unused_count), .more(more)
  );

endmodule
