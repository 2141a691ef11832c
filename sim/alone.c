// A board says nothing but its text. What else the simulator needs to know, it learns by watching
// for a few words of the runtime.
#include "sim/alone.h"

#include "back/image/export.h"
#include "encoding.h"
#include "program/device.h"
#include "sim/typist.h"
#include <stdio.h>

enum { LONGEST_ENDING = 64 };

// In cycles
enum { SLICE = 20000, SHORT_SLICE = 400, BYTE_TIME = CLOCK_KHZ * 10000 / OSE_TERMINAL_BAUD };
enum { PATIENCE = 10 * CLOCK_KHZ }; // with a program that has been asking for each byte

typedef struct {
  const RtlOptions *options;
  const Program *program;
  const Rom *rom;
  Services *services;
  Outcome *outcome;
  Simulator *simulator;
  Port *cable;   // or NULL
  GString *tail; // of this run's text
  Typist typist;

  bool has_started, has_given_up;
  bool is_waiting; // for input, in the last slice
  bool is_queued;  // a byte that the kernel has not yet taken
  uint64_t next_byte_at;
  uint64_t started_at, cycles; // of the program, as a host would be told
  int report_ending;
} Board;

// False unless the text ends as alone.s ends it.
static bool read_ending(const Board *board, Outcome *outcome) {
  g_autoptr(GRegex) form =
      g_regex_new("\\[(?:exit (-?\\d+)|trap (\\w+) at 0x(\\w+))\\]\r\n\\z", G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match_full(form, board->tail->str, (gssize)board->tail->len, 0, 0, &match, NULL))
    return false;
  g_auto(GStrv) parts = g_match_info_fetch_all(match);
  outcome_exit(outcome, (int32_t)g_ascii_strtoll(parts[1], NULL, 10));
  for (Trap trap = 0; !*parts[1] && trap < TRAP_COUNT; trap++)
    if (g_str_equal(parts[2], trap_name(trap)))
      *outcome =
          (Outcome){STATUS_TRAP, .trap = trap,
                    .instruction = rom_origin(board->rom, g_ascii_strtoull(parts[3], NULL, 16))};
  return true;
}

static void note_restart(Board *board) {
  Outcome last = {0};
  if (!read_ending(board, &last) || last.status != STATUS_TRAP)
    last = (Outcome){STATUS_TRAP, .trap = TRAP_WATCHDOG, .instruction = NO_INSTRUCTION};
  if ((board->has_given_up = !services_restart(board->services, board->program, &last, 0)))
    *board->outcome = last;
  g_string_truncate(board->tail, 0);
}

static void watch_word(void *context, const Retirement *word) {
  Board *board = context;
  const Rom *rom = board->rom;
  if (board->options->on_retire)
    board->options->on_retire(board->options->context, word);
  int address = word->address;
  if (address == OSE_VECTOR_RESET && board->has_started)
    note_restart(board);
  if (address == OSE_VECTOR_RESET || address == rom->start)
    board->has_started = address == rom->start;
  if (address == rom->start)
    board->started_at = word->cycle;
  if (address == board->report_ending)
    board->cycles = word->cycle - board->started_at;
  board->is_waiting |= address == rom->await_input;
  board->is_queued &= address != rom->input_moved && address != OSE_VECTOR_RESET;
}

// Through a cable, bytes come as from a real terminal. Otherwise none is sent that could be lost.
static void type(Board *board) {
  uint64_t now = simulator_cycles(board->simulator);
  bool is_due = board->cable
                    ? simulator_unsent(board->simulator) < BRIDGE_BYTES
                    : !board->is_queued && (board->is_waiting || now >= board->next_byte_at);
  for (int byte; is_due && (byte = typist_next(&board->typist)) >= 0;) {
    if (board->cable)
      board->cable->write(board->cable, &(uint8_t){byte}, 1, NULL);
    else
      simulator_send(board->simulator, &(uint8_t){byte}, 1);
    board->next_byte_at = now + (board->is_waiting ? PATIENCE : BYTE_TIME);
    board->is_queued = !board->cable;
    board->is_waiting = false;
    is_due = board->cable && simulator_unsent(board->simulator) < BRIDGE_BYTES;
  }
}

// Whether the board printed anything, or has more on its way.
static bool run_slice(Board *board) {
  uint8_t bytes[1]; // so that the text and the LEDs show in their order
  Port *cable = board->cable;
  bool has_input = board->typist.next < board->typist.count;
  board->is_waiting = false;
  size_t size =
      cable ? (size_t)cable->read(cable, bytes, sizeof bytes, 1, NULL)
            : simulator_run(board->simulator, has_input ? SHORT_SLICE : SLICE, bytes, sizeof bytes);
  fwrite(bytes, 1, size, stdout);
  g_string_append_len(board->tail, (char *)bytes, cable ? 0 : (gssize)size);
  g_string_erase(board->tail, 0, MAX((gssize)board->tail->len - LONGEST_ENDING, 0));
  return size || (cable && cable_is_carrying(cable));
}

// Handlers and the watchdog may still do something, so they get the time that the user has set.
static bool has_time(const Board *board, const char *device) {
  bool is_limited =
      services_options(board->services)->timeout > 0 || board->options->panel->power_lasts != NEVER;
  return is_limited && names_device(board->program, device);
}

// A bitstream cannot be seen to be idle. It prints its ending, and shows a trap.
static bool has_ended(const Board *board, bool is_blind) {
  if (!is_blind)
    return simulator_is_idle(board->simulator);
  Outcome printed = {0};
  return read_ending(board, &printed) &&
         (printed.status == STATUS_EXIT || board->options->panel->shown.trapped);
}

static bool follow(Board *board, GError **error) {
  const Rom *rom = board->rom;
  bool is_blind = g_str_equal(simulator_model, "bitstream");
  bool outlasts_input = has_time(board, "interrupts") || has_time(board, "watchdog");
  bool outlasts_ending = has_time(board, "watchdog");
  for (int quiet = 0; !board->has_given_up && services_poll(board->services, board->outcome);) {
    bool is_running = (board->has_started || is_blind) && !board->options->panel->shown.trapped;
    if (is_running && (rom->reads_input || board->is_waiting))
      type(board);
    bool is_drained = board->typist.has_ended && !simulator_unsent(board->simulator);
    quiet = run_slice(board) || !is_drained || !board->is_waiting ? 0 : quiet + 1;
    if (quiet > 1 && !outlasts_input)
      return !outcome_stop(board->outcome, "the input has ended, and the program waits for more");
    if (has_ended(board, is_blind) && !(board->cable && cable_is_carrying(board->cable)) &&
        !(outlasts_ending && board->has_started))
      return read_ending(board, board->outcome) ||
             fail(error, "the simulated board",
                  "the program in the flash did not run to its end, or its last line was "
                  "unreadable");
  }
  if (!board->has_given_up && outlasts_ending && has_ended(board, is_blind))
    read_ending(board, board->outcome);
  return true;
}

static Port *plug_terminal(Simulator *simulator, CableOptions options, GString *sent) {
  options.baud = 0; // that is the rate for a host
  Port *cable = cable_new(simulator, &options);
  cable->set_baud(cable, OSE_TERMINAL_BAUD);
  cable_tap(cable, sent);
  return cable;
}

bool alone_run(const RtlOptions *options, const Program *program, const Rom *rom,
               Services *services, Outcome *outcome, GError **error) {
  g_autoptr(GBytes) flash = image_for_flash(program, error);
  g_autoptr(GString) tail = g_string_new(NULL);
  Board board = {options, program, rom, services, outcome, .tail = tail};
  board.report_ending = GPOINTER_TO_INT(g_hash_table_lookup(rom->symbols, "report_ending"));
  RtlOptions stored = *options;
  stored.flash = flash;
  stored.on_retire = watch_word;
  stored.context = &board;
  SimulatorOptions more = {.may_be_bare = !needs_optional_devices(program)};
  if (!flash || !(board.simulator = rtl_start(&stored, more, error)))
    return false;
  simulator_tune(board.simulator, 1, OSE_TERMINAL_BAUD);
  board.cable = options->cable ? plug_terminal(board.simulator, *options->cable, tail) : NULL;
  board.typist = rom->reads_input ? typist_new(services) : (Typist){.services = services};
  options->panel->takes_keys &= !rom->reads_input;
  *outcome = (Outcome){.status = STATUS_STOPPED, .instruction = NO_INSTRUCTION};
  bool ran = follow(&board, error);
  outcome->cycles = board.cycles;
  typist_clear(&board.typist);
  g_clear_pointer(&board.cable, cable_free);
  simulator_free(board.simulator);
  return ran;
}
