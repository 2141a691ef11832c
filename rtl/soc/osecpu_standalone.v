// SPDX-License-Identifier: MIT
// What a board needs with no host: the flash's pins, which the runtime works by hand, the console's
// calls for attention, and the trap LED.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_standalone (
    input  wire       clk,
    input  wire       reset,

    input  wire       set_flash,
    input  wire       set_console,
    input  wire       set_lamp,
    input  wire [2:0] value,

    output reg        flash_select,
    output reg        flash_clock,
    output reg        flash_out,
    input  wire       flash_in,
    output reg        flash_level,

    input  wire       empty,             // the receiver's queue
    output reg        console_recalls,   // the kernel should move a byte from there to its buffer
    output reg        console_has_byte,  // that buffer has one for the program
    output reg        trapped
);

  reg has_room;

  always @(posedge clk) begin
    flash_level     <= flash_in;
    console_recalls <= has_room && !empty;
    trapped         <= !reset && (trapped || set_lamp);
    if (reset) {flash_select, flash_clock, flash_out, has_room, console_has_byte} <= 5'd0;
    else begin
      if (set_flash) begin
        flash_select <= value[`OSE_FLASH_SELECT];
        flash_clock  <= value[`OSE_FLASH_CLOCK];
        flash_out    <= value[`OSE_FLASH_OUT];
      end
      if (set_console) begin
        has_room         <= value[`OSE_CONSOLE_HAS_ROOM];
        console_has_byte <= value[`OSE_CONSOLE_HAS_BYTE];
      end
    end
  end

endmodule
