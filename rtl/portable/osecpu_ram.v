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

  function [31:0] merged(input [31:0] old);
    merged = {lanes[3] ? value[31:24] : old[31:24], lanes[2] ? value[23:16] : old[23:16],
              lanes[1] ? value[15:8] : old[15:8], lanes[0] ? value[7:0] : old[7:0]};
  endfunction

  always @(posedge clk) begin
    if (write) words[address] <= merged(words[address]);
    read <= write ? 32'bx : words[address];
  end

endmodule
