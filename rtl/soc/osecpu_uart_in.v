// SPDX-License-Identifier: MIT
// Takes bytes from a serial line at one rate. Bits are sampled in their middle, and a byte without
// its stop bit is dropped.

`default_nettype none

module osecpu_uart_in #(
    parameter CLOCKS_PER_BIT = 16
) (
    input  wire       clk,
    input  wire       power_on,
    input  wire       level,     // synchronised
    output reg        valid,
    output reg  [7:0] value
);

  // The timer counts down to -1, so that its top bit says when a bit is due.
  localparam W = $clog2(CLOCKS_PER_BIT);
  localparam [31:0] WHOLE_BIT = CLOCKS_PER_BIT - 2, HALF_BIT = CLOCKS_PER_BIT / 2 - 2;

  reg [W:0] timer;
  reg [3:0] place;
  reg       busy;

  always @(posedge clk) begin
    timer <= timer - 1'd1;
    valid <= 1'b0;
    if (power_on || !busy) begin
      busy  <= !power_on && !level;
      timer <= HALF_BIT[W:0];
      place <= 4'd0;
    end else if (timer[W]) begin
      timer <= WHOLE_BIT[W:0];
      place <= place + 4'd1;
      busy  <= place == 4'd0 ? !level : place != 4'd9;
      if (place == 4'd9) valid <= level;
      else value <= {level, value[7:1]};
    end
  end

endmodule
