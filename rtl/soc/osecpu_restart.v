// SPDX-License-Identifier: MIT
// Restarts the system, for the kernel or the watchdog, and remembers why. It also makes the pins
// safe: they float during a reset, and from when the kernel gives up until the next reset.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_restart (
    input  wire       clk,
    input  wire       power_on,
    input  wire       reset,
    input  wire       program_starts,

    input  wire       write,
    input  wire [3:0] value,
    output reg  [1:0] reason,

    input  wire       trapped,
    input  wire       watchdog_bites,
    output wire       restarting,  // for 8 cycles
    output reg        floating
);

  reg [3:0] age;
  reg       given_up;

  wire asked = write && value[`OSE_RESTART_NOW];

  assign restarting = age[3];

  always @(posedge clk) begin
    if (power_on) age <= 4'd0;
    else if (restarting) age <= age + 4'd1;
    else if (asked || watchdog_bites) age <= 4'd8;

    if (power_on || program_starts) reason <= 2'd0;
    else if (watchdog_bites) reason <= `OSE_REASON_WATCHDOG;
    else if (asked) reason <= value[`OSE_RESTART_REASON];

    given_up <= !reset && (given_up || trapped || write && value[`OSE_RESTART_FLOAT]);
    floating <= reset || given_up;
  end

endmodule
