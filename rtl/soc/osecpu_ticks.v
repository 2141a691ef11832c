// SPDX-License-Identifier: MIT
// A pulse in each microsecond and in each millisecond, counted from `restart`.

`default_nettype none

module osecpu_ticks #(
    parameter CLOCK_KHZ = 48000
) (
    input  wire clk,
    input  wire restart,
    output reg  microsecond,
    output reg  millisecond
);

  localparam CYCLES = CLOCK_KHZ / 1000, W = $clog2(CYCLES);
  localparam [31:0] LAST_BUT_ONE = CYCLES - 2;

  reg [W-1:0] cycle;
  reg [9:0]   microseconds;

  // A count that goes up from zero first has all of a number's ones at that number.
  always @(posedge clk) begin
    microsecond <= cycle == LAST_BUT_ONE[W-1:0] && !restart;
    millisecond <= microsecond && &(microseconds | ~10'd999) && !restart;
    cycle       <= restart || microsecond ? {W{1'b0}} : cycle + 1'd1;
    if (restart || millisecond) microseconds <= 10'd0;
    else if (microsecond) microseconds <= microseconds + 10'd1;
  end

endmodule
