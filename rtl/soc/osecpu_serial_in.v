// SPDX-License-Identifier: MIT
// The receiver of the programs' UART: 8N1. A byte without its stop bit is dropped. `data` lasts
// until the middle of the next start bit, which `spoils` announces.

`default_nettype none

module osecpu_serial_in (
    input  wire        clk,
    input  wire        reset,
    input  wire [15:0] divider,
    input  wire        rx,  // synchronised
    output wire        arrives,
    output wire        spoils,
    output wire [7:0]  data
);

  wire      middle;
  reg [8:0] bits;  // the start bit has reached the bottom when the stop bit is due
  reg       level, busy, in_start_bit;

  wire in_stop_bit = !in_start_bit && !bits[0];

  assign data    = bits[8:1];
  assign arrives = middle && in_stop_bit && level;
  assign spoils  = middle && in_start_bit;

  always @(posedge clk) begin
    level <= rx;
    if (reset || !busy) {busy, in_start_bit} <= {!reset && level && !rx, 1'b1};
    else if (middle) begin
      busy         <= in_start_bit ? !level : !in_stop_bit;
      in_start_bit <= 1'b0;
    end
    if (spoils) bits <= 9'h0ff;
    else if (middle && bits[0]) bits <= {level, bits[8:1]};
  end

  osecpu_baud baud (.clk(clk), .runs(busy), .divider(divider), .middle(middle));

endmodule
