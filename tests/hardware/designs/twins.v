// SPDX-License-Identifier: MIT
// Gives the modules of rtl/portable or of rtl/ice40 the same random inputs, and prints their
// outputs in each cycle, for test_wrappers.py to compare.

`default_nettype none

module twins;

  reg [63:0] random = 64'h9e3779b97f4a7c15;
  reg [38:0] value;
  reg [13:0] address, other;
  reg [3:0]  lanes;
  reg        clk = 1'b0, write = 1'b0, allowed;

  wire [38:0] row;
  wire [31:0] word, soon, late;
  wire [1:0]  entry;
  wire        tag;

  // An address has one bit set, or two neighbours, so that each is met often and every pin counts.
  function [13:0] sparse(input [4:0] choice);
    sparse = {12'd0, choice[4], 1'b1} << choice[3:0];
  endfunction

  initial begin
    repeat (6000) #1 clk = !clk;
    $finish;
  end

  always @(posedge clk) begin
    $display("%b %b %b %b %b %b", word, row, tag, soon, late, entry);
    random                         <= random * 64'd6364136223846793005 + 64'd1442695040888963407;
    {write, allowed, lanes, value} <= {random[63:58], random[47:9]};
    address                        <= sparse(random[57:53]);
    other                          <= sparse(random[52:48]);
  end

  osecpu_ram ram (
      .clk(clk), .address(address), .write(write), .lanes(lanes), .value(value[31:0]), .read(word)
  );

  osecpu_registers registers (
      .clk(clk), .read_file(other[8]), .read_row(other[7:0]), .read(row), .write(write),
      .allowed(allowed), .vetoed({!address[8], address[8]} | {2{&lanes[1:0]}}),
      .write_row(address[7:0]), .value(value)
  );

  osecpu_tag_ram tags (
      .clk(clk), .read_address(other), .read(tag), .write(write), .write_address(address),
      .value(value[38])
  );

  osecpu_predictor_ram predictor (
      .clk(clk), .read_address(other[10:0]), .read(entry), .write(write),
      .write_address(address[10:0]), .value(value[1:0])
  );

  osecpu_mul16 #(.LATENCY(1)) quick (.clk(clk), .a(value[38:23]), .b(value[22:7]), .product(soon));
  osecpu_mul16 #(.LATENCY(2)) slow (.clk(clk), .a(value[38:23]), .b(value[22:7]), .product(late));

endmodule
