// SPDX-License-Identifier: MIT
// Gives one of the devices' words. Its address is decoded a cycle ahead, so a LUT takes two words,
// and the next LUT four such pairs. Pairs of like width leave few inputs idle, which the mapper
// does not find by itself.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_readback (
    input  wire        clk,
    input  wire [5:0]  next_address,
    input  wire [31:0] microseconds,
    input  wire [26:0] uart_control,
    input  wire [25:0] spi_control,
    input  wire [19:0] rising, falling, seen, levels,
    input  wire [15:0] outputs, drives, watchdog_left, pwm_pins,
    input  wire [11:0] pwm_period, duty0, duty1, duty2, duty3,
    input  wire [8:0]  uart_data, spi_data,
    input  wire [7:0]  leds, pwm_divider,
    input  wire [6:0]  enabled, pending,
    input  wire [3:0]  uart_status,
    input  wire        masked,
    output wire [31:0] read
);

  reg [63:0] reads;
  always @(posedge clk) reads <= 64'd1 << next_address;

  /* verilator lint_off WIDTH */
  function [31:0] pair(input reads_first, input [31:0] first, input reads_second,
                       input [31:0] second);
    pair = {32{reads_first}} & first | {32{reads_second}} & second;
  endfunction

  localparam EDGES = `OSE_AT_EDGES, INTERRUPTS = `OSE_AT_INTERRUPTS, UART = `OSE_AT_UART;
  localparam SPI = `OSE_AT_SPI, PWM = `OSE_AT_PWM, DUTY = PWM + `OSE_PWM_DUTY;

  wire [31:0] widest =
      pair(reads[`OSE_AT_TIMER], microseconds, reads[UART + `OSE_UART_CONTROL], uart_control) |
      pair(reads[EDGES + `OSE_EDGES_RISING], rising, reads[EDGES + `OSE_EDGES_FALLING], falling) |
      pair(reads[EDGES + `OSE_EDGES_SEEN], seen, reads[SPI + `OSE_SPI_CONTROL], spi_control) |
      pair(reads[`OSE_AT_WATCHDOG], watchdog_left, reads[PWM + `OSE_PWM_PINS], pwm_pins);
  wire [31:0] wide =
      pair(reads[DUTY], duty0, reads[DUTY + 1], duty1) |
      pair(reads[DUTY + 2], duty2, reads[DUTY + 3], duty3) |
      pair(reads[PWM + `OSE_PWM_PERIOD], pwm_period, reads[PWM + `OSE_PWM_DIVIDER], pwm_divider) |
      pair(reads[UART + `OSE_UART_DATA], uart_data, reads[SPI + `OSE_SPI_DATA], spi_data);
  wire [31:0] bytes =
      pair(reads[`OSE_AT_PMOD0], levels[7:0], reads[`OSE_AT_PMOD1], levels[15:8]) |
      pair(reads[`OSE_AT_PMOD0 + 1], outputs[7:0], reads[`OSE_AT_PMOD1 + 1], outputs[15:8]) |
      pair(reads[`OSE_AT_PMOD0 + 2], drives[7:0], reads[`OSE_AT_PMOD1 + 2], drives[15:8]) |
      pair(reads[`OSE_AT_LEDS], leds, reads[`OSE_AT_BUTTONS], levels[19:16]);
  wire [31:0] narrow =
      pair(reads[INTERRUPTS + `OSE_INTERRUPTS_ENABLED], enabled,
           reads[INTERRUPTS + `OSE_INTERRUPTS_PENDING], pending) |
      pair(reads[UART + `OSE_UART_STATUS], uart_status,
           reads[INTERRUPTS + `OSE_INTERRUPTS_MASKED], masked);
  /* verilator lint_on WIDTH */

  assign read = widest | wide | bytes | narrow;

endmodule
