// The registers of the devices. What they do between two accesses is in devices/.
#include "machines/vm/devices.h"

#include "machines/vm/devices/board.h"
#include "program/word.h"

enum { MILLISECOND = CLOCK_KHZ, MICROSECOND = CLOCK_KHZ / 1000 };
enum { ALL_INPUTS = 0xFFFFF, PWM_STEPS = (1 << OSE_PWM_BITS) - 1 };

// The bits that a write sets, and a read gives back.
static const uint32_t settings[BOARD_WORDS] = {
    [OSE_AT_LEDS] = 0xFF,
    [OSE_AT_PMOD0 + PMOD_OUTPUTS] = 0xFF,
    [OSE_AT_PMOD0 + PMOD_DIRECTIONS] = 0xFF,
    [OSE_AT_PMOD1 + PMOD_OUTPUTS] = 0xFF,
    [OSE_AT_PMOD1 + PMOD_DIRECTIONS] = 0xFF,
    [AT_ENABLED] = (1 << INTERRUPT_SOURCES) - 1,
    [AT_MASKED] = 1,
    [AT_RISING] = ALL_INPUTS,
    [AT_FALLING] = ALL_INPUTS,
    [OSE_AT_TIMER0] = UINT32_MAX,
    [OSE_AT_TIMER1] = UINT32_MAX,
    [AT_UART_CONTROL] = PUT(OSE_UART_DIVIDER, -1) | PUT(OSE_UART_ROWS, -1) |
                        PUT(OSE_UART_ON_RECEIVED, 1) | PUT(OSE_UART_ON_ROOM, 1) |
                        PUT(OSE_UART_ON_SENT, 1),
    [AT_SPI_CONTROL] = PUT(OSE_SPI_DIVIDER, -1) | PUT(OSE_SPI_ROWS, -1) | PUT(OSE_SPI_PHASE, 1) |
                       PUT(OSE_SPI_POLARITY, 1),
    [OSE_AT_PWM + OSE_PWM_PINS] = 0xFFFF,
    [OSE_AT_PWM + OSE_PWM_DIVIDER] = 0xFF,
    [OSE_AT_PWM + OSE_PWM_PERIOD] = PWM_STEPS,
    [OSE_AT_PWM + OSE_PWM_DUTY... BOARD_WORDS - 1] = PWM_STEPS,
};

// False if the run has ended by now.
static bool advance(Machine *m) {
  Board *board = m->board;
  board_advance(board, MIN(board->start + m->now, board->bites_at));
  if (board->panel->is_off)
    return outcome_stop(m->outcome, POWER_WAS_CUT);
  return board->now < board->bites_at || trap(m, TRAP_WATCHDOG);
}

// Only a source that is asked about is looked at, since the console's costs a call of the host.
static uint32_t pending_of(Machine *m, uint32_t sources) {
  const uint32_t *words = m->board->words;
  uint32_t wanted = words[AT_UART_CONTROL] >> FIELD_LOW(OSE_UART_ON_RECEIVED);
  bool has_input = sources >> OSE_SOURCE_CONSOLE & 1 && services_has_input(m->services);
  return sources & (words[AT_PENDING] | has_input << OSE_SOURCE_CONSOLE |
                    !!(uart_status(&m->board->uart) & wanted) << OSE_SOURCE_UART);
}

static uint32_t milliseconds_left(const Board *board) {
  return board->bites_at == NEVER ? 0 : (board->bites_at - board->now - 1) / MILLISECOND;
}

// It counts whole ticks, so it bites up to a millisecond late.
static void feed_watchdog(Board *board, uint16_t milliseconds) {
  uint64_t next_tick = board->timers[TICK_TIMER].due;
  board->bites_at = milliseconds ? next_tick + (uint64_t)milliseconds * MILLISECOND : NEVER;
}

static uint32_t read_register(Machine *m, int address, uint32_t lanes) {
  Board *board = m->board;
  switch (address) {
  case OSE_AT_PMOD0 + PMOD_LEVELS: return board->inputs & 0xFF;
  case OSE_AT_PMOD1 + PMOD_LEVELS: return board->inputs >> 8 & 0xFF;
  case OSE_AT_BUTTONS: return board->inputs >> PIN_COUNT;
  case OSE_AT_TIMER: return (board->now - board->counted_from) / MICROSECOND;
  case OSE_AT_WATCHDOG: return milliseconds_left(board);
  case AT_PENDING: return pending_of(m, UINT32_MAX);
  case AT_UART_DATA: return uart_read(&board->uart, lanes & 1);
  case AT_UART_STATUS: return uart_status(&board->uart);
  case AT_SPI_DATA: return spi_read(&board->spi);
  default: return board->words[address];
  }
}

static void restart_timer(Board *board, int number) {
  Timer *timer = &board->timers[number];
  timer->period = cycles_in(board->words[OSE_AT_TIMER0 + number]);
  timer->due = timer->period ? board->now + timer->period : NEVER;
}

// `lanes` has the bits of the bytes that are written, and the value has no others.
static void write_register(Board *board, int address, uint32_t lanes, uint32_t value) {
  uint32_t *words = board->words;
  words[address] = (words[address] & ~(lanes & settings[address])) | (value & settings[address]);
  switch (address) {
  case AT_PENDING:
  case AT_SEEN: words[address] &= ~value; return;
  case AT_MASKED: return;
  case OSE_AT_TIMER: board->counted_from = board->now; return;
  case OSE_AT_TIMER0:
  case OSE_AT_TIMER1: restart_timer(board, address - OSE_AT_TIMER0); return;
  case OSE_AT_WATCHDOG:
    if (lanes & 0xFFFF)
      feed_watchdog(board, (milliseconds_left(board) & ~lanes) | value);
    return;
  case AT_UART_STATUS: board->uart.has_lost &= !GET(OSE_UART_OVERRUN, value); return;
  }
  if (address == AT_UART_DATA && lanes & 1)
    uart_write(&board->uart, board->now, value);
  if (address == AT_SPI_DATA && lanes & 1)
    spi_write(&board->spi, words[AT_SPI_CONTROL], board->now, value);
  if (address >= OSE_AT_PWM)
    pwm_update(&board->pwm, words + OSE_AT_PWM, board->now);
  board_drive(board);
}

const Device *devices_find(Machine *m, int at) {
  if (!m->devices[at])
    m->devices[at] = device_at(m->program, at);
  return m->devices[at];
}

// Gives the register's address among the built-in devices.
static bool reach(Machine *m, int at, int64_t offset, int *address) {
  *address = devices_find(m, at)->address + (int)offset / 4 - DEVICE_BUILT_IN;
  return advance(m) && (*address >= 0 || outcome_trap(m->outcome, TRAP_BUS_TIMEOUT,
                                                      "the vm has nothing on its Wishbone port"));
}

static uint32_t lanes_of(int64_t offset, int size) {
  return UINT32_MAX >> (32 - 8 * size) << offset % 4 * 8;
}

bool devices_load(Machine *m, int at, int64_t offset, int size, int32_t *value) {
  int address;
  if (!reach(m, at, offset, &address))
    return false;
  REQUIRE(address != OSE_AT_TIMER0 && address != OSE_AT_TIMER1, BUS_ERROR);
  *value = (int32_t)(read_register(m, address, lanes_of(offset, size)) >> offset % 4 * 8);
  return true;
}

bool devices_store(Machine *m, int at, int64_t offset, int size, int32_t value) {
  int address;
  uint32_t lanes = lanes_of(offset, size);
  if (!reach(m, at, offset, &address))
    return false;
  write_register(m->board, address, lanes, (uint32_t)value << offset % 4 * 8 & lanes);
  return true;
}

void devices_start(Machine *m) {
  m->devices = g_new0(const Device *, program_length(m->program));
  m->board = g_new(Board, 1);
  board_start(m->board, services_panel(m->services));
  m->next_poll = MIN(m->next_poll, devices_next_event(m));
}

void devices_end(Machine *m) {
  Board *board = m->board;
  board_advance(board, MIN(board->start + m->now, board->bites_at));
  if (m->outcome->status == STATUS_TRAP)
    board_float_pins(board);
  g_clear_pointer(&m->board, g_free);
  g_clear_pointer(&m->devices, g_free);
}

int devices_interrupt(Machine *m, bool *wakes) {
  const uint32_t *words = m->board->words;
  uint32_t sources = advance(m) && words[AT_ENABLED] ? pending_of(m, words[AT_ENABLED]) : 0;
  *wakes = sources;
  return sources && !words[AT_MASKED] ? __builtin_ctz(sources) : -1;
}

void devices_taken(Machine *m, int source) {
  m->board->words[AT_PENDING] &= ~(1 << source);
}

// Nothing says when the console's next byte comes, so it is looked for at each tick.
uint64_t devices_next_event(Machine *m) {
  const Board *board = m->board;
  uint64_t next = board_next_event(board);
  if (board->words[AT_ENABLED] >> OSE_SOURCE_CONSOLE & 1)
    next = MIN(next, board->timers[TICK_TIMER].due);
  return next == NEVER ? NEVER : next - board->start;
}

bool devices_are_masked(const Machine *m) {
  return m->board->words[AT_MASKED];
}

uint32_t devices_enabled_sources(const Machine *m) {
  return m->board->words[AT_ENABLED];
}
