// SPDX-License-Identifier: MIT
// The device `timer`: microseconds since the program started, or since a write. After a write it
// lets one tick pass, which may come at once, so it is never ahead.

`default_nettype none

module osecpu_stopwatch (
    input  wire        clk,
    input  wire        program_starts,
    input  wire        microsecond,
    input  wire        write,
    output reg  [31:0] microseconds
);

  reg runs;

  always @(posedge clk) begin
    runs <= program_starts || !write && (runs || microsecond);
    if (program_starts || write) microseconds <= 32'd0;
    else if (microsecond && runs) microseconds <= microseconds + 32'd1;
  end

endmodule
