// SPDX-License-Identifier: MIT
// 16,384 words with one port. It starts with any contents, and a write leaves `read` undefined.

`default_nettype none

module osecpu_ram (
    input  wire        clk,
    input  wire [13:0] address,
    input  wire        write,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,
    output reg  [31:0] read
);

  reg [31:0] words[0:16383];

  wire [31:0] mask = {{8{lanes[3]}}, {8{lanes[2]}}, {8{lanes[1]}}, {8{lanes[0]}}};

  always @(posedge clk) begin
    if (write) words[address] <= value & mask | words[address] & ~mask;
    read <= write ? 32'bx : words[address];
  end

endmodule
