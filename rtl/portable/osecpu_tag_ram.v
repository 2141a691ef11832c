// SPDX-License-Identifier: MIT
// One bit for each data word. Reading the bit that is being written gives its old value.

`default_nettype none

module osecpu_tag_ram (
    input  wire        clk,
    input  wire [13:0] read_address,
    output reg         read,
    input  wire        write,
    input  wire [13:0] write_address,
    input  wire        value
);

  reg bits[0:16383];

  always @(posedge clk) begin
    if (write) bits[write_address] <= value;
    read <= bits[read_address];
  end

endmodule
