// SPDX-License-Identifier: MIT
// The built-in devices: LEDs, buttons, two PMODs and a timer. A reset turns the LEDs off and lets
// go of the pins.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_devices #(
    parameter CLOCK_KHZ = 48000
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        program_starts,

    input  wire        write,
    input  wire [3:0]  address,
    input  wire [7:0]  value,
    input  wire [3:0]  read_address,
    output reg  [31:0] read,

    output reg  [7:0]  leds,
    input  wire [3:0]  buttons,
    input  wire [15:0] pmod_in,
    output reg  [15:0] pmod_out,
    output reg  [15:0] pmod_drives
);

  localparam [31:0] LAST_CYCLE = CLOCK_KHZ / 1000 - 1;

  reg [19:0] unsteady, steady;
  reg [31:0] microseconds;
  reg [6:0]  cycle;
  reg        tick;
  wire       restart = program_starts || write && address == `OSE_AT_TIMER;

  always @(posedge clk) begin
    unsteady <= {buttons, pmod_in};
    steady   <= unsteady;

    tick    <= cycle == LAST_CYCLE[6:0] - 7'd1 && !restart;
    cycle   <= restart || tick ? 7'd0 : cycle + 7'd1;
    if (restart) microseconds <= 32'd0;
    else if (tick) microseconds <= microseconds + 32'd1;

    if (reset) {leds, pmod_out, pmod_drives} <= 40'd0;
    else if (write)
      case (address)
        `OSE_AT_LEDS:         leds              <= value;
        `OSE_AT_PMOD0 + 4'd1: pmod_out[7:0]     <= value;
        `OSE_AT_PMOD0 + 4'd2: pmod_drives[7:0]  <= value;
        `OSE_AT_PMOD1 + 4'd1: pmod_out[15:8]    <= value;
        `OSE_AT_PMOD1 + 4'd2: pmod_drives[15:8] <= value;
        default:              ;
      endcase
  end

  always @* begin
    case (read_address)
      `OSE_AT_PMOD0:        read = {24'd0, steady[7:0]};
      `OSE_AT_PMOD0 + 4'd1: read = {24'd0, pmod_out[7:0]};
      `OSE_AT_PMOD0 + 4'd2: read = {24'd0, pmod_drives[7:0]};
      `OSE_AT_LEDS:         read = {24'd0, leds};
      `OSE_AT_PMOD1:        read = {24'd0, steady[15:8]};
      `OSE_AT_PMOD1 + 4'd1: read = {24'd0, pmod_out[15:8]};
      `OSE_AT_PMOD1 + 4'd2: read = {24'd0, pmod_drives[15:8]};
      `OSE_AT_BUTTONS:      read = {28'd0, steady[19:16]};
      default:              read = microseconds;
    endcase
  end

endmodule
