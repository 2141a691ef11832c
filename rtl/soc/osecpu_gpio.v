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
    input  wire [2:0]  read_word,
    output reg  [7:0]  read,

    output reg  [7:0]  leds,
    input  wire [3:0]  buttons,
    input  wire [15:0] pins,
    output reg  [19:0] levels,  // of those two, synchronised
    output reg  [15:0] outputs,
    output reg  [15:0] drives
);

  reg [19:0] unsteady;

  always @(posedge clk) begin
    unsteady <= {buttons, pins};
    levels   <= unsteady;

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

  always @*
    case ({3'd0, read_word})
      `OSE_AT_PMOD0:        read = levels[7:0];
      `OSE_AT_PMOD0 + 6'd1: read = outputs[7:0];
      `OSE_AT_PMOD0 + 6'd2: read = drives[7:0];
      `OSE_AT_LEDS:         read = leds;
      `OSE_AT_PMOD1:        read = levels[15:8];
      `OSE_AT_PMOD1 + 6'd1: read = outputs[15:8];
      `OSE_AT_PMOD1 + 6'd2: read = drives[15:8];
      default:              read = {4'd0, levels[19:16]};
    endcase

endmodule
