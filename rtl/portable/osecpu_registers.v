// SPDX-License-Identifier: MIT
// One read port of the two register files, each four banks of 64 values with their tags. A read
// sees the write of the same cycle, which saves the pipeline a fourth bypass.

`default_nettype none

module osecpu_registers (
    input  wire        clk,
    input  wire        read_file,
    input  wire [7:0]  read_row,
    output reg  [38:0] read,
    input  wire        write,
    input  wire        allowed,
    input  wire [1:0]  vetoed,     // for each file; one at least
    input  wire [7:0]  write_row,
    input  wire [38:0] value
);

  reg [38:0] rows[0:511];

  wire       writes   = write && allowed && !(&vetoed);
  wire [8:0] write_at = {vetoed[0], write_row};
  wire [8:0] read_at  = {read_file, read_row};

  always @(posedge clk) begin
    if (writes) rows[write_at] <= value;
    read <= writes && write_at == read_at ? value : rows[read_at];
  end

endmodule
