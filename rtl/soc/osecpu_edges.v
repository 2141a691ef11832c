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
    output wire [19:0] rising,
    output wire [19:0] falling,
    output reg  [19:0] seen,

    input  wire [19:0] sampled,  // the synchroniser's first register,
    input  wire [19:0] levels,   // and its second
    output wire        found
);

  reg [19:0] edges;  // a second register of the synchroniser too, which saves the handler a cycle

  wire [19:0] cleared = write && word == `OSE_EDGES_SEEN ?
                        value[19:0] & {{4{lanes[2]}}, {8{lanes[1]}}, {8{lanes[0]}}} : 20'd0;

  assign found = edges != 20'd0;

  always @(posedge clk) begin
    edges <= sampled & ~levels & rising | ~sampled & levels & falling;
    seen  <= reset ? 20'd0 : edges | seen & ~cleared;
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
