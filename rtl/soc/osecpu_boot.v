// SPDX-License-Identifier: MIT
// After a reset, copies the loader from a ROM to the first 256 code words, and starts it. SPRAM
// cannot be preloaded, and a ROM in the fetch path would slow the clock. The build assembles
// osecpu_loader.vh from host/target/runtime/loader.s.

`default_nettype none

module osecpu_boot (
    input  wire        clk,
    input  wire        reset,
    output reg         restart,
    output reg         filling,
    output reg  [31:0] word
);

  reg [31:0] rom[0:255];
  initial begin
`include "osecpu_loader.vh"
  end

  reg [8:0] count;
  wire      done = count[8];

  // The core shows address 0 for the last time in the cycle after `restart` falls.
  always @(posedge clk) begin
    if (reset) count <= 9'd0;
    else if (!restart && !done) count <= count + 9'd1;
    word    <= rom[count[7:0]];
    filling <= !reset && !restart && !done;
    restart <= reset || filling && done;
  end

endmodule
