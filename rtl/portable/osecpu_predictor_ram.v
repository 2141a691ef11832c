// SPDX-License-Identifier: MIT
// The branch predictor's entries. A read sees the write of the same cycle. Any contents would do,
// but zeros make a run's time repeatable.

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

  always @(posedge clk) begin
    if (write) entries[write_address] <= value;
    read <= write && write_address == read_address ? value : entries[read_address];
  end

endmodule
