#include "machines/vm/devices/board.h"

#include <glib.h>

enum { TICK_MICROSECONDS = 1000 };

static void sense(Board *board) {
  PanelInputs levels = panel_inputs(board->panel, board->now, &board->panel_due);
  uint32_t *words = board->words, old = board->inputs;
  uint32_t new = board->inputs = levels.buttons << PIN_COUNT | levels.pmod;
  uint32_t edges = (new & ~old &words[AT_RISING]) | (old & ~new &words[AT_FALLING]);
  words[AT_SEEN] |= edges;
  words[AT_PENDING] |= !!edges << OSE_SOURCE_EDGES;
  board->held = board->panel->held;
  uart_listen(&board->uart, words[AT_UART_CONTROL], board->now, levels.pmod);
  board->due = MIN(MIN(board->panel_due, board->pwm.due),
                   MIN(board->spi.due, MIN(board->uart.in.due, board->uart.out.due)));
}

static uint16_t pmod_word(const Board *board, int word) {
  return board->words[OSE_AT_PMOD1 + word] << 8 | board->words[OSE_AT_PMOD0 + word];
}

// A peripheral takes its pins from the program.
void board_drive(Board *board) {
  const uint32_t *words = board->words;
  Pins taken = {0};
  uart_drive(&board->uart, words[AT_UART_CONTROL], &taken);
  spi_drive(&board->spi, words[AT_SPI_CONTROL], &taken);
  pwm_drive(&board->pwm, words + OSE_AT_PWM, &taken);
  panel_show(board->panel, board->now,
             (PanelOutputs){false, words[OSE_AT_LEDS],
                            (pmod_word(board, PMOD_OUTPUTS) & ~taken.drives) | taken.levels,
                            pmod_word(board, PMOD_DIRECTIONS) | taken.drives});
  sense(board);
}

void board_float_pins(Board *board) {
  PanelOutputs outputs = board->panel->shown;
  outputs.pmod_drives = 0;
  panel_show(board->panel, board->now, outputs);
}

void board_start(Board *board, Panel *panel) {
  uint64_t now = panel->now, tick = cycles_in(TICK_MICROSECONDS);
  *board = (Board){panel,
                   now,
                   now,
                   .counted_from = now,
                   .bites_at = NEVER,
                   {{OSE_SOURCE_TIMER0, 0, NEVER},
                    {OSE_SOURCE_TIMER1, 0, NEVER},
                    [TICK_TIMER] = {OSE_SOURCE_TICK, tick, now + tick}},
                   uart_at_reset(),
                   {.due = NEVER},
                   {.due = NEVER}};
  panel_start_program(panel, now);
  board_drive(board);
}

static void step(Board *board) {
  uint64_t now = board->now = board->due;
  if (now >= board->spi.due)
    spi_step(&board->spi, board->words[AT_SPI_CONTROL], board->inputs);
  if (now >= board->uart.out.due)
    uart_send(&board->uart, board->words[AT_UART_CONTROL], now);
  if (now >= board->pwm.due)
    pwm_update(&board->pwm, board->words + OSE_AT_PWM, now);
  board_drive(board);
}

void board_advance(Board *board, uint64_t cycle) {
  const Panel *panel = board->panel;
  while (board->due <= cycle && !panel->is_off)
    step(board);
  board->panel->now = board->now = cycle;
  if (panel->held.pmod != board->held.pmod || panel->held.buttons != board->held.buttons)
    sense(board);
  for (Timer *timer = board->timers; timer < board->timers + TIMER_COUNT; timer++)
    if (cycle >= timer->due) {
      board->words[AT_PENDING] |= 1 << timer->source;
      timer->due = cycle + timer->period - (cycle - timer->due) % timer->period;
    }
}

uint64_t board_next_event(const Board *board) {
  uint64_t next = MIN(board->due, board->bites_at);
  for (const Timer *timer = board->timers; timer < board->timers + TIMER_COUNT; timer++)
    if ((board->words[AT_ENABLED] & ~board->words[AT_PENDING]) >> timer->source & 1)
      next = MIN(next, timer->due);
  return next;
}
