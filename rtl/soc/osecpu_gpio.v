// SPDX-License-Identifier: MIT
// The LEDs, the buttons, and the PMOD pins as a program works them by hand.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_gpio (
    input  wire        clk,
    input  wire        reset,
    input  wire        floating,

    input  wire        write,
    input  wire [2:0]  word,
    input  wire [7:0]  value,

    output reg  [7:0]  leds,
    input  wire [3:0]  buttons,
    input  wire [15:0] pins,
    output reg  [19:0] sampled,  // those two, which may not have settled yet
    output reg  [19:0] levels,   // and a cycle later
    output reg  [15:0] outputs,
    output reg  [15:0] drives
);

  always @(posedge clk) begin
    sampled <= {buttons, pins};
    levels  <= sampled;

    if (write)
      case ({3'd0, word})
        `OSE_AT_LEDS:         leds          <= value;
        `OSE_AT_PMOD0 + 6'd1: outputs[7:0]  <= value;
        `OSE_AT_PMOD0 + 6'd2: drives[7:0]   <= value;
        `OSE_AT_PMOD1 + 6'd1: outputs[15:8] <= value;
        `OSE_AT_PMOD1 + 6'd2: drives[15:8]  <= value;
        default:              ;
      endcase
    if (reset) {leds, outputs} <= 24'd0;
    if (floating) drives <= 16'd0;
  end

endmodule
