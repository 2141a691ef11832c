// SPDX-License-Identifier: MIT
// The built-in devices: their addresses, their interrupts and their pins. docs/peripherals has the
// registers.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_devices #(
    parameter CLOCK_KHZ = 48000,
    parameter WITHOUT   = 0
) (
    input  wire        clk,
    input  wire        reset,
    input  wire        floating,        // a reset of all that drives pins or interrupts
    input  wire        program_starts,

    input  wire [5:0]  next_address,    // read_address, a cycle ahead
    input  wire [5:0]  read_address,    // see osecpu_bus
    output wire [31:0] read,
    output wire        absent,          // the word is of a device that is left out
    output wire        unreadable,      // that, or a period, which would take 45 cells to read
    input  wire        written,
    input  wire        was_read,
    input  wire [5:0]  address,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,

    input  wire        console_interrupt,
    input  wire        wishbone_interrupt,
    output wire        wakes,           // see osecpu_interrupt_controller
    output wire        interrupt,
    output wire [2:0]  interrupt_source,
    input  wire        interrupt_taken,

    input  wire        watchdog_runs,
    output wire        watchdog_bites,

    output wire [7:0]  leds,
    input  wire [3:0]  buttons,
    input  wire [15:0] pmod_in,
    output wire [15:0] pmod_out,
    output wire [15:0] pmod_drives
);

  localparam [6:0] HAS = ~WITHOUT[6:0];

  // Whether an address lies in the device that takes 2 ** `bits` words from `first`.
  function is_in(input [5:0] at, input [5:0] first, input integer bits);
    is_in = at >> bits == first >> bits;
  endfunction

  // Bit n of a row, in each of the rows that are chosen.
  function [15:0] in_rows(input [3:0] rows, input [3:0] row);
    in_rows = {4{row}} & {{4{rows[3]}}, {4{rows[2]}}, {4{rows[1]}}, {4{rows[0]}}};
  endfunction

  wire [47:0] duties;
  wire [31:0] microseconds;
  wire [26:0] uart_control;
  wire [25:0] spi_control;
  wire [19:0] sampled, levels, rising, falling, seen;
  wire [15:0] outputs, drives, watchdog_left, pwm_pins;
  wire [11:0] pwm_period;
  wire [8:0]  uart_data, spi_data;
  wire [7:0]  pwm_divider;
  wire [6:0]  sources, enabled, pending;
  wire [3:0]  uart_status, uart_rows, spi_rows, pwm_channels;
  wire        masked, microsecond, millisecond, tx, sck, mosi;

  reg starts;
  always @(posedge clk) starts <= program_starts || reset;

  assign absent = !HAS[`OSE_PART_EDGES] && is_in(read_address, `OSE_AT_EDGES, 2) ||
                  !HAS[`OSE_PART_TIMER0] && read_address == `OSE_AT_TIMER0 ||
                  !HAS[`OSE_PART_TIMER1] && read_address == `OSE_AT_TIMER1 ||
                  !HAS[`OSE_PART_WATCHDOG] && read_address == `OSE_AT_WATCHDOG ||
                  !HAS[`OSE_PART_UART] && is_in(read_address, `OSE_AT_UART, 2) ||
                  !HAS[`OSE_PART_SPI] && is_in(read_address, `OSE_AT_SPI, 2) ||
                  !HAS[`OSE_PART_PWM] && is_in(read_address, `OSE_AT_PWM, 5);

  assign unreadable = absent || is_in(read_address, `OSE_AT_TIMER0, 1);

  // Digilent's order: TX or MOSI on a row's second pin, RX or MISO on its third, SCK on its fourth.
  wire [15:0] taken = in_rows(uart_rows, 4'b0010) | in_rows(spi_rows, 4'b1010) | pwm_pins;

  assign pmod_drives = taken | drives;
  assign pmod_out    = in_rows(uart_rows, {2'd0, tx, 1'b0}) |
                       in_rows(spi_rows, {sck, 1'b0, mosi, 1'b0}) |
                       pwm_pins & {4{pwm_channels}} | ~taken & outputs;

  assign sources[`OSE_SOURCE_CONSOLE]  = console_interrupt;
  assign sources[`OSE_SOURCE_WISHBONE] = wishbone_interrupt;
  assign sources[`OSE_SOURCE_TICK]     = millisecond;

  osecpu_readback readback (
      .clk(clk), .next_address(next_address), .microseconds(microseconds),
      .uart_control(uart_control), .spi_control(spi_control), .rising(rising), .falling(falling),
      .seen(seen), .levels(levels), .outputs(outputs), .drives(drives),
      .watchdog_left(watchdog_left), .pwm_pins(pwm_pins), .pwm_period(pwm_period),
      .duty0(duties[11:0]), .duty1(duties[23:12]), .duty2(duties[35:24]), .duty3(duties[47:36]),
      .uart_data(uart_data), .spi_data(spi_data), .leds(leds), .pwm_divider(pwm_divider),
      .enabled(enabled), .pending(pending), .uart_status(uart_status), .masked(masked), .read(read)
  );

  osecpu_gpio gpio (
      .clk(clk), .reset(reset), .floating(floating),
      .write(written && lanes[0] && is_in(address, `OSE_AT_PMOD0, 3)), .word(address[2:0]),
      .value(value[7:0]), .leds(leds), .buttons(buttons), .pins(pmod_in), .sampled(sampled),
      .levels(levels), .outputs(outputs), .drives(drives)
  );

  osecpu_stopwatch stopwatch (
      .clk(clk), .program_starts(starts), .microsecond(microsecond),
      .write(written && is_in(address, `OSE_AT_TIMER, 2)), .microseconds(microseconds)
  );

  osecpu_ticks #(.CLOCK_KHZ(CLOCK_KHZ)) ticks (
      .clk(clk), .restart(starts), .microsecond(microsecond), .millisecond(millisecond)
  );

  osecpu_interrupt_controller controller (
      .clk(clk), .reset(floating), .forget(starts),
      .write(written && lanes[0] && is_in(address, `OSE_AT_INTERRUPTS, 2)), .word(address[1:0]),
      .value(value[6:0]), .enabled(enabled), .pending(pending), .masked(masked), .sources(sources),
      .wakes(wakes), .interrupt(interrupt), .interrupt_source(interrupt_source),
      .interrupt_taken(interrupt_taken)
  );

  generate
    if (HAS[`OSE_PART_EDGES]) begin : with_edges
      osecpu_edges detector (
          .clk(clk), .reset(reset), .write(written && is_in(address, `OSE_AT_EDGES, 2)),
          .word(address[1:0]), .lanes(lanes), .value(value), .rising(rising), .falling(falling),
          .seen(seen), .sampled(sampled), .levels(levels), .found(sources[`OSE_SOURCE_EDGES])
      );
    end else assign {rising, falling, seen, sources[`OSE_SOURCE_EDGES]} = 0;

    if (HAS[`OSE_PART_TIMER0]) begin : with_timer0
      osecpu_timer timer (
          .clk(clk), .reset(reset), .microsecond(microsecond),
          .write(written && address == `OSE_AT_TIMER0), .lanes(lanes), .value(value),
          .expires(sources[`OSE_SOURCE_TIMER0])
      );
    end else assign sources[`OSE_SOURCE_TIMER0] = 1'b0;

    if (HAS[`OSE_PART_TIMER1]) begin : with_timer1
      osecpu_timer timer (
          .clk(clk), .reset(reset), .microsecond(microsecond),
          .write(written && address == `OSE_AT_TIMER1), .lanes(lanes), .value(value),
          .expires(sources[`OSE_SOURCE_TIMER1])
      );
    end else assign sources[`OSE_SOURCE_TIMER1] = 1'b0;

    if (HAS[`OSE_PART_WATCHDOG]) begin : with_watchdog
      osecpu_watchdog watchdog (
          .clk(clk), .reset(reset), .millisecond(millisecond && watchdog_runs),
          .writes({2{written && address == `OSE_AT_WATCHDOG}} & lanes[1:0]), .value(value[15:0]),
          .left(watchdog_left), .bites(watchdog_bites)
      );
    end else assign {watchdog_left, watchdog_bites} = 0;

    if (HAS[`OSE_PART_UART]) begin : with_uart
      osecpu_serial uart (
          .clk(clk), .reset(floating), .write(written && is_in(address, `OSE_AT_UART, 2)),
          .was_read(was_read && is_in(address, `OSE_AT_UART, 2)), .word(address[1:0]),
          .lanes(lanes), .value(value), .data(uart_data), .status(uart_status),
          .control(uart_control), .interrupt(sources[`OSE_SOURCE_UART]), .rows(uart_rows), .tx(tx),
          .rx({levels[14], levels[10], levels[6], levels[2]})
      );
    end else
      assign {uart_data, uart_status, uart_control, sources[`OSE_SOURCE_UART], uart_rows, tx} = 0;

    if (HAS[`OSE_PART_SPI]) begin : with_spi
      osecpu_spi spi (
          .clk(clk), .reset(floating), .write(written && is_in(address, `OSE_AT_SPI, 2)),
          .word(address[0]), .lanes(lanes), .value(value), .data(spi_data), .control(spi_control),
          .rows(spi_rows), .sck(sck), .mosi(mosi),
          .miso({pmod_in[14], pmod_in[10], pmod_in[6], pmod_in[2]})
      );
    end else assign {spi_data, spi_control, spi_rows, sck, mosi} = 0;

    if (HAS[`OSE_PART_PWM]) begin : with_pwm
      osecpu_pwm pwm (
          .clk(clk), .reset(floating), .write(written && is_in(address, `OSE_AT_PWM, 5)),
          .word(address[2:0]), .lanes(lanes), .value(value), .divider(pwm_divider),
          .period(pwm_period), .duties(duties), .pins(pwm_pins), .channels(pwm_channels)
      );
    end else assign {pwm_divider, pwm_period, duties, pwm_pins, pwm_channels} = 0;
  endgenerate

  wire unused_if_left_out = &{was_read, lanes, value, sampled, watchdog_runs};

endmodule
