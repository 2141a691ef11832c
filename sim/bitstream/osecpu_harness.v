// SPDX-License-Identifier: MIT
// The unpacked bitstream, behind the ports of the RTL's harness. Only its pins can be seen.

`default_nettype none

module osecpu_harness (
    input  wire        clk,
    input  wire        rx,
    output wire        tx,

    output wire        changed,
    output wire        flash_select,
    output wire        flash_clock,
    output wire        flash_out,
    input  wire        flash_in,
    output wire        trapped,
    output wire [7:0]  leds,
    input  wire [3:0]  buttons,
    input  wire [15:0] pmod_in,
    output wire [15:0] pmod_out,
    output wire [15:0] pmod_drives,

    input  wire        power_on, uses_pins, uses_bus, byte_in_valid, bus_ack, bus_err,
    input  wire        bus_interrupt,
    input  wire [7:0]  byte_in,
    input  wire [31:0] bus_read,
    output wire        tx_valid, program_starts, bus_cycle, bus_writes,
    output wire        starved, retired, retired_writes,
    output wire [7:0]  tx_byte, retired_row,
    output wire [12:0] bus_address,
    output wire [3:0]  bus_lanes,
    output wire [13:0] retired_pc,
    output wire [6:0]  retired_tag,
    output wire [31:0] bus_written, retired_value
);

  wire unused_inputs = &{power_on, uses_pins, uses_bus, byte_in_valid, bus_ack, bus_err, byte_in,
                         bus_interrupt, bus_read};
  assign {tx_valid, program_starts, bus_cycle, bus_writes, starved, retired, retired_writes,
          tx_byte, retired_row, bus_address, bus_lanes, retired_pc, retired_tag, bus_written,
          retired_value} = 0;

  // Registered, so that the chip's logic is not evaluated again for its inputs.
  reg [15:0] pmod;
  reg [3:0]  pressed;
  reg        received = 1'b1, flash_level;
  always @(posedge clk) {pmod, pressed, received, flash_level} <= {pmod_in, buttons, rx, flash_in};

  wire cs_n, hold_n, unused_wp_n;
  assign changed      = 1'b1;
  assign flash_select = !cs_n && hold_n;

`include "wiring.vh"

  // The chip uses one of these clocks: the PLL's output, if it has one.
  chip chip (
      .pll_output(clk), .oscillator(clk), .rx(received), .tx(tx), .flash_cs_n(cs_n),
      .flash_clock(flash_clock), .flash_out(flash_out), .flash_in(flash_level),
      .flash_wp_n(unused_wp_n), .flash_hold_n(hold_n),
      .pmod(pmod), .pmod_level(pmod_out), .pmod_drives(pmod_drives), `BOARD_PINS
  );

endmodule
