// SPDX-License-Identifier: MIT
// What a board needs with no host: the flash's pins, which the loader works by hand, the choice of
// a terminal's baud rate, and the trap LED.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_standalone (
    input  wire       clk,
    input  wire       power_on,
    input  wire       reset,

    input  wire       set_flash,
    input  wire       set_lamp,
    input  wire [3:0] value,
    output reg  [1:0] status,

    output reg        flash_select,
    output reg        flash_clock,
    output reg        flash_out,
    input  wire       flash_in,
    output reg        to_terminal,
    output reg        trapped
);

  always @(posedge clk) begin
    status[`OSE_FLASH_IN]   <= flash_in;
    status[`OSE_FLASH_COLD] <= power_on || status[`OSE_FLASH_COLD] && !set_flash;
    trapped                 <= !reset && (trapped || set_lamp);
    if (reset) {flash_select, flash_clock, flash_out, to_terminal} <= 4'd0;
    else if (set_flash) begin
      flash_select <= value[`OSE_FLASH_SELECT];
      flash_clock  <= value[`OSE_FLASH_CLOCK];
      flash_out    <= value[`OSE_FLASH_OUT];
      to_terminal  <= value[`OSE_FLASH_TERMINAL];
    end
  end

endmodule
