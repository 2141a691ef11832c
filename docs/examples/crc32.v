// SPDX-License-Identifier: MIT
// A CRC-32 unit at wishbone0. Word 0 is the sum so far; a write to word 1 adds a byte to it, a bit
// in each cycle. Any other access is an error.

`default_nettype none

/* verilator lint_off DECLFILENAME */
module osecpu_peripherals (
    input  wire        clk_i,
    input  wire        rst_i,
    input  wire        cyc_i,
    input  wire        stb_i,
    input  wire        we_i,
    input  wire [12:0] adr_i,  // the window, then the word in it: 3 and 10 bits
    input  wire [31:0] dat_i,
    output reg  [31:0] dat_o,
    output reg         ack_o,
    output reg         err_o
);

  localparam [31:0] POLYNOMIAL = 32'hedb88320;

  reg [2:0] bit_number;
  reg       sets, adds;

  wire starts = cyc_i && stb_i && !(ack_o || err_o || sets || adds);
  wire at_sum = adr_i == 13'd0, at_byte = adr_i == 13'd1 && we_i;

  // dat_o is the inverse of the remainder.
  always @(posedge clk_i) begin
    sets       <= starts && at_sum && we_i;
    adds       <= starts && at_byte || adds && !(&bit_number);
    bit_number <= adds ? bit_number + 3'd1 : 3'd0;
    ack_o      <= starts && at_sum && !we_i || sets || adds && &bit_number;
    err_o      <= starts && !at_sum && !at_byte;
    if (sets) dat_o <= dat_i;
    if (adds) dat_o <= {1'b1, dat_o[31:1]} ^ (dat_o[0] == dat_i[{2'b00, bit_number}] ? POLYNOMIAL : 0);
    if (rst_i) {dat_o, ack_o, err_o, sets, adds} <= 36'd0;
  end

endmodule
