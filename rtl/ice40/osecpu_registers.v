// SPDX-License-Identifier: MIT
// The portable osecpu_registers on five block RAMs, written on the falling edge. The three enables
// have pins of their own, because 40% of a cycle leaves no time for a LUT to join them. So a block
// is written 16 bits wide, under a mask, and read 8 wide: a row's even bits are the first file's,
// and its odd bits the second's.

`default_nettype none

module osecpu_registers (
    input  wire        clk,
    input  wire        read_file,
    input  wire [7:0]  read_row,
    output wire [38:0] read,
    input  wire        write,
    input  wire        allowed,
    input  wire [1:0]  vetoed,
    input  wire [7:0]  write_row,
    input  wire [38:0] value
);

  wire [39:0] wide_value = {1'b0, value};
  wire [79:0] written, pins;
  wire        unused_pins = &pins;

  genvar n;
  generate
    for (n = 0; n < 40; n = n + 1) begin : bits
      assign written[2*n+:2] = {2{wide_value[n]}};
      if (n < 39) assign read[n] = pins[2*n];
    end
    for (n = 0; n < 5; n = n + 1) begin : blocks
      SB_RAM40_4KNW #(.READ_MODE(1), .WRITE_MODE(0)) ram (
          .RCLK(clk), .RCLKE(1'b1), .RE(1'b1), .RADDR({2'd0, read_file, read_row}),
          .RDATA(pins[16*n+:16]), .WCLKN(clk), .WCLKE(write), .WE(allowed),
          .WADDR({3'd0, write_row}), .MASK({8{vetoed}}), .WDATA(written[16*n+:16])
      );
    end
  endgenerate

endmodule
