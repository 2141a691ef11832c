#pragma once

// The registers of the board's devices; see docs/guide/peripherals.md. A program is given only
// those that it uses. osecpu_board.h includes this, and adds the drivers.

// Follows a declaration, and makes it that device. Its size is the bound of every pointer to it.
#define OSE_DEVICE(name) __OSE_DEVICE(name)
#define __OSE_DEVICE(name) __asm__("device." #name)

extern volatile unsigned ose_leds __OSE_DEVICE(leds);
extern const volatile unsigned ose_buttons __OSE_DEVICE(buttons);

// Bit 0 is a PMOD's pin 1, and bit 7 its pin 10. A pin floats unless its bit of `drives` is set.
struct ose_pmod {
  unsigned levels, outputs, drives;
};
extern volatile struct ose_pmod ose_pmod0 __OSE_DEVICE(pmod0);
extern volatile struct ose_pmod ose_pmod1 __OSE_DEVICE(pmod1);

// Microseconds since the program started, or since any value was last written here.
extern volatile unsigned ose_timer __OSE_DEVICE(timer);

// Periods in microseconds. A write starts the count again, and 0 stops it. A read traps.
extern volatile unsigned ose_timer0 __OSE_DEVICE(timer0);
extern volatile unsigned ose_timer1 __OSE_DEVICE(timer1);

// The milliseconds until the board restarts, or 0 for never.
extern volatile unsigned ose_watchdog __OSE_DEVICE(watchdog);

// When several are pending, the first of these is taken first.
enum ose_source {
  OSE_SOURCE_EDGES,
  OSE_SOURCE_TIMER0,
  OSE_SOURCE_TIMER1,
  OSE_SOURCE_CONSOLE,
  OSE_SOURCE_UART,
  OSE_SOURCE_WISHBONE,
};

// The first two have a bit for each source. Writing a 1 to `pending` forgets an edge or a period.
struct ose_interrupts {
  unsigned enabled, pending, masked;
};
extern volatile struct ose_interrupts ose_interrupts __OSE_DEVICE(interrupts);

// Each is a set of pins and buttons. Writing a 1 to `seen` clears that bit.
struct ose_edges {
  unsigned rising, falling, seen;
};
extern volatile struct ose_edges ose_edges __OSE_DEVICE(edges);
#define OSE_PIN(number) (1U << (number))
#define OSE_BUTTON(number) (1U << 16 << (number))

// In the `control` of the UART and of SPI. Row n is the pins from 4 * n to 4 * n + 3.
#define OSE_ROW(number) (1U << 16 << (number))

struct ose_uart {
  unsigned data, status, control;
};
extern volatile struct ose_uart ose_uart __OSE_DEVICE(uart);
enum { OSE_UART_EMPTY = 0x100 };
enum { OSE_UART_RECEIVED = 1, OSE_UART_ROOM = 2, OSE_UART_SENT = 4, OSE_UART_OVERRUN = 8 };
#define OSE_UART_INTERRUPT(conditions) ((unsigned)(conditions) << 24)

struct ose_spi {
  unsigned data, control;
};
extern volatile struct ose_spi ose_spi __OSE_DEVICE(spi);
enum { OSE_SPI_BUSY = 0x100 };
#define OSE_SPI_MODE(mode) ((unsigned)(mode) << 24)

struct ose_pwm {
  unsigned pins, divider, period, unused, duty[4];
};
extern volatile struct ose_pwm ose_pwm __OSE_DEVICE(pwm);
