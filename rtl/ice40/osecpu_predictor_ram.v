// SPDX-License-Identifier: MIT
// The portable osecpu_predictor_ram on one block RAM. It is written on the falling edge, since a
// read of what is being written is undefined.

`default_nettype none
`include "osecpu_machine.vh"

module osecpu_predictor_ram (
    input  wire                           clk,
    input  wire [`OSE_PREDICTOR_BITS-1:0] read_address,
    output reg  [1:0]                     read,
    input  wire                           write,
    input  wire [`OSE_PREDICTOR_BITS-1:0] write_address,
    input  wire [1:0]                     value
);

  reg [1:0] entries[0:(1 << `OSE_PREDICTOR_BITS) - 1];

  integer n;
  initial for (n = 0; n < 1 << `OSE_PREDICTOR_BITS; n = n + 1) entries[n] = 2'd0;

  always @(negedge clk) if (write) entries[write_address] <= value;
  always @(posedge clk) read <= entries[read_address];

endmodule
