// The built-in devices as time passes: their pins, timers and sources of interrupts. Times are the
// panel's.
#pragma once

#include "machines/bench/panel.h"
#include "machines/vm/devices/pwm.h"
#include "machines/vm/devices/spi.h"
#include "machines/vm/devices/uart.h"

enum { PMOD_LEVELS, PMOD_OUTPUTS, PMOD_DIRECTIONS };

// Where the registers are.
enum {
  AT_ENABLED = OSE_AT_INTERRUPTS + OSE_INTERRUPTS_ENABLED,
  AT_PENDING = OSE_AT_INTERRUPTS + OSE_INTERRUPTS_PENDING,
  AT_MASKED = OSE_AT_INTERRUPTS + OSE_INTERRUPTS_MASKED,
  AT_RISING = OSE_AT_EDGES + OSE_EDGES_RISING,
  AT_FALLING = OSE_AT_EDGES + OSE_EDGES_FALLING,
  AT_SEEN = OSE_AT_EDGES + OSE_EDGES_SEEN,
  AT_UART_DATA = OSE_AT_UART + OSE_UART_DATA,
  AT_UART_STATUS = OSE_AT_UART + OSE_UART_STATUS,
  AT_UART_CONTROL = OSE_AT_UART + OSE_UART_CONTROL,
  AT_SPI_DATA = OSE_AT_SPI + OSE_SPI_DATA,
  AT_SPI_CONTROL = OSE_AT_SPI + OSE_SPI_CONTROL,
  BOARD_WORDS = OSE_AT_PWM + OSE_PWM_DUTY + OSE_PWM_CHANNELS,
};

typedef struct {
  int source;
  uint64_t period, due;
} Timer;

enum { TICK_TIMER = 2, TIMER_COUNT };

typedef struct Board {
  Panel *panel;
  uint64_t start, now, due, panel_due;
  uint32_t words[BOARD_WORDS]; // the settings, the edges seen, and the events that are pending
  uint32_t inputs;             // the buttons above the pins
  PanelInputs held;            // the panel's, as they were last read
  uint64_t counted_from, bites_at;
  Timer timers[TIMER_COUNT];
  Uart uart;
  Spi spi;
  Pwm pwm;
} Board;

// As a program finds it, at the panel's latest time.
void board_start(Board *board, Panel *panel);

void board_advance(Board *board, uint64_t cycle);

// Call it after a write that may have changed a pin, or what is due.
void board_drive(Board *board);
void board_float_pins(Board *board);

// The next cycle at which a pin or an enabled source may change.
uint64_t board_next_event(const Board *board);
