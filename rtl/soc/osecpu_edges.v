// SPDX-License-Identifier: MIT
// Watches the pins and the buttons for the edges that a program has chosen.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_edges (
    input  wire        clk,
    input  wire        reset,

    input  wire        write,
    input  wire [1:0]  word,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,
    input  wire [1:0]  read_word,
    output wire [31:0] read,

    input  wire [19:0] levels,  // synchronised
    output wire        found    // no register, to save the handler a cycle
);

  wire [19:0] rising, falling;
  reg  [19:0] earlier, seen;

  wire [19:0] edges   = levels & ~earlier & rising | ~levels & earlier & falling;
  wire [19:0] cleared = write && word == `OSE_EDGES_SEEN ?
                        value[19:0] & {{4{lanes[2]}}, {8{lanes[1]}}, {8{lanes[0]}}} : 20'd0;

  assign found = edges != 20'd0;
  assign read  = {12'd0, read_word[1] ? seen : read_word[0] ? falling : rising};

  always @(posedge clk) begin
    earlier <= levels;
    seen    <= reset ? 20'd0 : edges | seen & ~cleared;
  end

  osecpu_setting #(20) rises (
      .clk(clk), .reset(reset), .write(write && word == `OSE_EDGES_RISING), .lanes(lanes),
      .value(value), .setting(rising)
  );

  osecpu_setting #(20) falls (
      .clk(clk), .reset(reset), .write(write && word == `OSE_EDGES_FALLING), .lanes(lanes),
      .value(value), .setting(falling)
  );

endmodule
