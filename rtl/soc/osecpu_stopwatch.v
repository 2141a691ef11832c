// SPDX-License-Identifier: MIT
// The device `timer`: microseconds since it was last restarted.

`default_nettype none

module osecpu_stopwatch #(
    parameter CLOCK_KHZ = 48000
) (
    input  wire        clk,
    input  wire        restart,
    output reg  [31:0] microseconds
);

  wire tick, unused_millisecond;

  always @(posedge clk)
    if (restart) microseconds <= 32'd0;
    else if (tick) microseconds <= microseconds + 32'd1;

  osecpu_ticks #(.CLOCK_KHZ(CLOCK_KHZ)) ticks (
      .clk(clk), .restart(restart), .microsecond(tick), .millisecond(unused_millisecond)
  );

endmodule
