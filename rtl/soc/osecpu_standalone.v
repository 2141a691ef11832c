// SPDX-License-Identifier: MIT
// What a board needs with no host: the flash's pins, which the runtime works bit by bit, the
// console's calls for attention, and the trap LED.
//
// The flash's clock is a pulse of one cycle. A bit is taken as the pulse ends, two cycles or more
// after the edge that asked for it, which leaves time for the way to the flash and back.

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
    output reg  [7:0] flash_byte,

    input  wire       empty,             // the receiver's queue
    output reg        console_recalls,   // the kernel should move a byte from there to its buffer
    output reg        console_has_byte,  // that buffer has one for the program
    output reg        trapped
);

  reg has_room;

  always @(posedge clk) begin
    if (flash_clock) flash_byte <= {flash_byte[6:0], flash_in};
    flash_clock     <= set_flash && value[`OSE_FLASH_CLOCK];
    console_recalls <= has_room && !empty;
    trapped         <= !reset && (trapped || set_lamp);
    if (reset) {flash_select, flash_out, has_room, console_has_byte} <= 4'd0;
    else begin
      if (set_flash) begin
        flash_select <= value[`OSE_FLASH_SELECT];
        flash_out    <= value[`OSE_FLASH_OUT];
      end
      if (set_console) begin
        has_room         <= value[`OSE_CONSOLE_HAS_ROOM];
        console_has_byte <= value[`OSE_CONSOLE_HAS_BYTE];
      end
    end
  end

endmodule
