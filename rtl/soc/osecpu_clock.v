// SPDX-License-Identifier: MIT
// Counts cycles in 48 bits. The upper part lags by a cycle, so read it with the count stopped.

`default_nettype none

module osecpu_clock (
    input  wire        clk,
    input  wire        start,
    input  wire        stop,
    output reg         running,
    output reg  [47:0] cycles
);

  reg carry;

  always @(posedge clk) begin
    running <= start || running && !stop;
    if (start) {carry, cycles} <= 49'd0;
    else begin
      {carry, cycles[23:0]} <= {1'b0, cycles[23:0]} + {24'd0, running};
      cycles[47:24]         <= cycles[47:24] + {23'd0, carry};
    end
  end

endmodule
