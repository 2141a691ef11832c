// SPDX-License-Identifier: MIT
// The interrupt controller. An event stays pending until it is taken or a program clears it; a
// level is pending while it lasts. The source with the lowest number goes first.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_interrupt_controller (
    input  wire        clk,
    input  wire        reset,
    input  wire        forget,            // every event

    input  wire        write,
    input  wire [1:0]  word,
    input  wire [6:0]  value,
    output reg  [6:0]  enabled,
    output reg  [6:0]  pending,
    output reg         masked,

    input  wire [6:0]  sources,
    output reg         wakes,             // an enabled source is pending, masked or not
    output reg         interrupt,
    output reg  [2:0]  interrupt_source,  // 7 if none
    input  wire        interrupt_taken    // of that source
);

  localparam [6:0] EVENTS = 7'd1 << `OSE_SOURCE_EDGES | 7'd1 << `OSE_SOURCE_TIMER0 |
                            7'd1 << `OSE_SOURCE_TIMER1 | 7'd1 << `OSE_SOURCE_TICK;

  wire [6:0] wanted  = masked ? 7'd0 : pending & enabled;
  wire [6:0] cleared = (write && word == `OSE_INTERRUPTS_PENDING ? value : 7'd0) |
                       (interrupt_taken ? 7'd1 << interrupt_source : 7'd0);

  always @(posedge clk) begin
    if (reset) {enabled, masked} <= 8'd0;
    else if (write) begin
      if (word == `OSE_INTERRUPTS_ENABLED) enabled <= value;
      if (word == `OSE_INTERRUPTS_MASKED) masked <= value[0];
    end
    pending <= forget ? 7'd0 : sources | pending & EVENTS & ~cleared;

    wakes     <= (pending & enabled) != 7'd0;
    interrupt <= wanted != 7'd0;
    casez (wanted)
      7'b0000000: interrupt_source <= 3'd7;
      7'b??????1: interrupt_source <= 3'd0;
      7'b?????10: interrupt_source <= 3'd1;
      7'b????100: interrupt_source <= 3'd2;
      7'b???1000: interrupt_source <= 3'd3;
      7'b??10000: interrupt_source <= 3'd4;
      7'b?100000: interrupt_source <= 3'd5;
      default:    interrupt_source <= 3'd6;
    endcase
  end

endmodule
