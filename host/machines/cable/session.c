// The board streams its system calls without waiting, so by the time that one is refused the
// program has run on. Its later calls are ignored. For its registers and its callers, it is then
// run again as far as that call, from a journal.
#include "machines/cable/session.h"

#include "machines/cable/contexts.h"
#include "machines/cable/halt.h"
#include "machines/cable/handshake.h"
#include "machines/cable/journal.h"
#include "machines/cable/monitor.h"
#include "machines/cable/points.h"
#include "machines/cable/programmer.h"
#include "machines/cable/trap.h"
#include "machines/cable/upload.h"
#include "program/device.h"
#include "program/word.h"
#include <string.h>

enum { POLL_MILLISECONDS = 2, SECONDS_TO_STOP = 3, SECONDS_TO_RUN_AGAIN = 10 };
enum { POINT_REGISTERS = 5 }; // every call sends so many

typedef struct Session Session;
struct Session {
  Channel channel;
  const Program *program;
  const Rom *rom;
  Services *services;
  Outcome *outcome;
  HaltHandler *debugger; // or NULL
  Journal *journal;
  const Session *first; // the run that this one repeats, until it has come as far
  int64_t deadline;     // for that

  Call call;     // the last one
  uint32_t site; // of that, from which the next is counted
  uint32_t ended_at;
  Points points;

  bool host_ended;   // a system call has ended the run
  bool board_ran_on; // and the board was not waiting for it
  bool started, stop_asked, board_ended;
  bool board_trapped; // by itself, and so has let go of its pins
  bool stays_busy;    // the program has things to do while a read waits

  bool wants_stop; // because of the timeout, a signal or the window
  Outcome wanted;  // how the run ends then
  int64_t wanted_time;
  size_t unsent_file; // the size of one that the board had no room for
  Call refused;
  char refusal[sizeof((Outcome *)0)->detail]; // why the last that the kernel was told of
  uint32_t refusal_site;
  CoreHalt *halt; // NULL until the debugger has seen one
};

static void end_here(Session *s, bool board_ran_on) {
  s->host_ended = true;
  s->board_ran_on = board_ran_on;
  s->refused = s->call;
  s->outcome->instruction = rom_origin(s->rom, s->site - 1);
}

// The kernel raises the trap, and the run ends only if nothing catches that.
static bool hand_over_refusal(Session *s, Reply *reply) {
  if (!reply || !s->rom->has_contexts || s->outcome->status != STATUS_TRAP)
    return false;
  *reply = (Reply){.refusal = s->outcome->trap};
  g_strlcpy(s->refusal, s->outcome->detail, sizeof s->refusal);
  s->refusal_site = s->site;
  s->outcome->trap = TRAP_NONE;
  outcome_stop(s->outcome, "");
  return true;
}

// `reply` is NULL if the board is not waiting for one.
static bool serve(Session *s, Reply *reply) {
  if (s->first)
    return !reply || journal_replay(s->journal, reply);
  Reply unwanted = {0};
  s->call.program = s->program;
  s->call.place = rom_origin(s->rom, s->call.integers[R33 - R30].value - 1U);
  bool goes_on = !s->channel.error && !s->host_ended &&
                 (services_call(s->services, &s->call, reply ? reply : &unwanted, s->outcome) ||
                  hand_over_refusal(s, reply));
  if (!s->host_ended)
    journal_record(s->journal, &s->call, goes_on ? reply : NULL);
  g_clear_pointer(&unwanted.file, g_bytes_unref);
  return goes_on;
}

// A program can be many sleeps ahead, and a pause should not have to wait for them.
static void serve_streamed(Session *s) {
  bool is_skipped = s->channel.asks_pause && (uint16_t)s->call.integers[0].value == CALL_SLEEP;
  if (!s->host_ended && !is_skipped && !serve(s, NULL))
    end_here(s, true);
}

static void send_file(Session *s, GBytes *file) {
  if (channel_peek(&s->channel) != MESSAGE_READY) { // it has no room, and its ending follows
    s->unsent_file = g_bytes_get_size(file);
    return;
  }
  channel_byte(&s->channel);
  size_t size, most = MOST_REPLY_WORDS * sizeof(uint32_t);
  const uint8_t *bytes = g_bytes_get_data(file, &size);
  for (size_t done = 0; done < size; done += most) {
    size_t part = MIN(size - done, most);
    Packet packet = {PACKET_FILE, .count = (int)(part + 3) / 4};
    memcpy(packet.words, bytes + done, part);
    channel_send(&s->channel, &packet);
  }
}

static void serve_and_answer(Session *s) {
  if (s->stays_busy && !s->host_ended && services_would_wait(s->services, &s->call)) {
    channel_send(&s->channel, &(Packet){.kind = PACKET_AGAIN});
    return;
  }
  Reply reply;
  if (!serve(s, &reply)) {
    if (!s->host_ended)
      end_here(s, false);
    channel_send(&s->channel, &(Packet){.kind = PACKET_FINISH});
    return;
  }
  if (reply.refusal) {
    channel_send(&s->channel, &(Packet){PACKET_REFUSED, 0, 1, {trap_number(reply.refusal)}});
    return;
  }
  Packet packet = {PACKET_RESULTS, .count = reply.result_count};
  memcpy(packet.words, reply.results, sizeof reply.results);
  channel_send(&s->channel, &packet);
  g_autoptr(GBytes) file = reply.file;
  if (file)
    send_file(s, file);
}

static void relay_input(Session *s) {
  Packet packet = {.kind = PACKET_FILE};
  uint8_t *bytes = (uint8_t *)packet.words;
  if (s->rom->relays_input && !s->host_ended && services_has_input(s->services))
    *bytes = services_read_input(s->services, bytes + 1, MOST_REPLY_WORDS * sizeof(uint32_t) - 1);
  packet.count = *bytes / 4 + 1;
  channel_send(&s->channel, &packet);
}

static void read_change(Channel *channel, IntegerState *state) {
  int difference = (int8_t)channel_byte(channel); // NOLINT(bugprone-signed-char-misuse)
  if (difference != WHOLE_VALUE) {
    state->value = (int32_t)((uint32_t)state->value + difference);
    return;
  }
  int tag = channel_byte(channel);
  *state = (IntegerState){(int32_t)channel_word(channel), MIN(GET(OSE_TAG_WIDTH, tag), 32)};
}

static void read_call(Session *s, int header) {
  Channel *channel = &s->channel;
  int changed = (header >> CALL_CHANGED_SHIFT & 3) << 8 | channel_byte(channel);
  IntegerState site = {.value = (int32_t)s->site};
  for (int i = 0; i <= CALL_SITE; i++)
    if (changed >> i & 1)
      read_change(channel, i == CALL_SITE ? &site : &s->call.integers[i]);
  s->site = site.value;

  CallArrays sizes = s->call.fetched = call_arrays(&s->call);
  g_autofree uint8_t *bytes = g_malloc(sizes.bytes);
  g_autofree int32_t *numbers = g_new(int32_t, sizes.numbers);
  for (size_t i = 0; i < sizes.bytes; i++)
    bytes[i] = channel_byte(channel);
  for (size_t i = 0; i < sizes.numbers; i++)
    numbers[i] = (int32_t)channel_word(channel);
  s->call.bytes = bytes;
  s->call.numbers = numbers;
  (header & CALL_WAITS ? serve_and_answer : serve_streamed)(s);
  s->call.fetched = (CallArrays){0};
}

static void read_points(Session *s, int header) {
  if ((uint16_t)s->call.integers[0].value != CALL_DRAW_POINT)
    channel_garbled(&s->channel, "the board sent points that follow no drawPoint");
  for (int i = 0; i < GET(POINT_COUNT, header); i++) {
    points_read(&s->points, &s->channel, header, i, &s->call);
    serve_streamed(s);
  }
}

static void explain_ending(Session *s, const Ending *ending) {
  Outcome *outcome = s->outcome;
  outcome->instruction = rom_origin(s->rom, ending->site - 1);
  for (int i = 0; ending->kind == ENDING_CALL && i < CALL_REGISTERS;
       i++) // a wide one is no argument
    s->call.integers[i] =
        outcome->integers[R30 + i].bit > 32 ? (IntegerState){0} : outcome->integers[R30 + i];
  if (ending->kind == ENDING_END_OF_CODE)
    outcome_exit(outcome, 0);
  else if (ending->kind == ENDING_TRAP && ending->trap)
    trap_explain(s->program, ending->trap, s->unsent_file, outcome);
  else if (ending->kind == ENDING_STOP_CALL)
    outcome_stop(outcome, "the call named by --stop-after was reached");
  else if (ending->kind == ENDING_PAUSED && s->debugger && outcome->instruction >= 0)
    return;
  else if (ending->kind == ENDING_NO_TAGS)
    channel_garbled(&s->channel, "this core was built with TAGS=0, so it needs --mode fast, and "
                                 "takes no wide integers and no --debug");
  else if (ending->kind == ENDING_BAD_REPLY)
    channel_garbled(&s->channel, "bytes to the board were lost or damaged; check the cable");
  else if (ending->kind != ENDING_CALL || serve(s, NULL))
    channel_garbled(&s->channel, "the board ended the program for no known reason");
}

// Whether a second run has stopped at the call that was refused. If so, it ends as the first did.
static bool has_come_as_far(Session *s, const Ending *ending) {
  const Session *first = s->first;
  Outcome *outcome = s->outcome;
  bool is_same = ending->kind == ENDING_STOP_CALL &&
                 rom_origin(s->rom, ending->site - 1) == first->outcome->instruction;
  for (int i = 0; i < POINT_REGISTERS; i++)
    is_same &= !first->refused.integers[i].bit ||
               outcome->integers[R30 + i].value == first->refused.integers[i].value;
  if (!is_same)
    return false;
  outcome_trap(outcome, first->outcome->trap, "%s", first->outcome->detail);
  outcome->instruction = first->outcome->instruction;
  s->first = NULL;
  s->wants_stop = false;
  s->host_ended = true;
  return true;
}

static void trace_trap(Session *s, const Ending *ending) {
  Outcome *outcome = s->outcome;
  contexts_trace_trap(&s->channel, s->program, s->rom, ending, outcome);
  if (ending->site == s->refusal_site && outcome->trap == TRAP_API_ERROR && !*outcome->detail)
    outcome_trap(outcome, outcome->trap, "%s", s->refusal);
}

static void read_ending(Session *s) {
  Outcome *outcome = s->outcome;
  Ending ending = ending_read(&s->channel, s->program, s->rom, outcome);
  s->board_ended = true;
  s->board_trapped = ending.kind == ENDING_TRAP;
  s->ended_at = ending.site;
  if (s->first && ending.kind == ENDING_PAUSED && !s->stop_asked) {
    monitor_resume(&s->channel, (SiteRange){0});
    s->board_ended = false;
  }
  if (s->channel.error || (s->first && !has_come_as_far(s, &ending)))
    return;
  if (!s->host_ended && !s->stop_asked)
    explain_ending(s, &ending);
  bool is_trap = outcome->status == STATUS_TRAP && outcome->instruction >= 0 && !s->board_ran_on;
  if (is_trap)
    trace_trap(s, &ending);
  bool is_pause = ending.kind == ENDING_PAUSED && !s->host_ended && !s->stop_asked;
  if ((is_trap || is_pause) && s->debugger && !s->channel.error) {
    s->halt = s->halt ? s->halt : core_halt_new(&s->channel, s->program, s->rom);
    s->board_ended = !core_halt_report(s->halt, s->debugger, &ending, outcome);
    s->channel.asks_pause = false;
  }
}

static void read_message(Session *s) {
  int header = channel_byte(&s->channel);
  if (is_points(header))
    read_points(s, header);
  else if (header & MESSAGE_CALL)
    read_call(s, header);
  else if (header == MESSAGE_TURN)
    s->points.go_down = !s->points.go_down;
  else if (header == MESSAGE_INPUT)
    relay_input(s);
  else if (header == MESSAGE_END)
    read_ending(s);
  else
    channel_garbled(&s->channel, "the board sent a message of unknown kind %d", header);
}

// Resets the board and has the runtime report. It first sends any points that it was holding back,
// if its count of units shows that the host has missed nothing.
static void stop_board(Session *s) {
  if (!s->host_ended)
    *s->outcome = s->wanted;
  uint32_t units = s->channel.units + (s->board_ran_on ? CREDIT : 0);
  Packet go = {PACKET_GO, s->rom->resume_stopped, 1, {units}};
  s->stop_asked = upload_packets(&s->channel, &go, 1);
  s->channel.units = units;
}

static bool is_interrupted(const Session *s) {
  const volatile sig_atomic_t *interrupted = services_options(s->services)->interrupted;
  return interrupted && *interrupted;
}

// Whatever a board sends or holds back, it cannot keep the host for long once the run is to stop.
static void attend(void *session) {
  Session *s = session;
  Channel *channel = &s->channel;
  channel->asks_pause = s->debugger && *s->debugger->wants_pause;
  channel->offers_input = s->rom->relays_input && services_has_input(s->services);
  if (!s->wants_stop) {
    s->wants_stop = !services_poll(s->services, &s->wanted) ||
                    (s->first && g_get_monotonic_time() > s->deadline);
    s->wanted_time = channel->time;
  }
  bool is_late = channel->time - s->wanted_time > SECONDS_TO_STOP * G_USEC_PER_SEC;
  if (!is_late && (s->started || !is_interrupted(s)))
    return;
  g_clear_error(&channel->error);
  channel->is_garbled = false;
  fail(&channel->error, channel->port->name, "%s",
       s->started ? "the board did not stop when it was asked to; unplug it and plug it in again"
                  : "the timeout was reached before the program had been uploaded");
}

static void follow(Session *s) {
  Channel *channel = &s->channel;
  while (!s->board_ended && !channel->error) {
    bool is_ending = s->stop_asked || (s->host_ended && !s->board_ran_on);
    if (!is_ending && (s->board_ran_on || (s->wants_stop && !channel_has_byte(channel))))
      stop_board(s);
    else if (is_ending || channel_wait(channel, POLL_MILLISECONDS, false))
      read_message(s);
  }
  g_clear_pointer(&s->halt, core_halt_free);
}

// Whatever goes wrong here, the first run's outcome stands. A device would see both runs.
static void run_again(Session *first, Settings settings) {
  settings.stop_call = (uint16_t)first->refused.integers[0].value;
  settings.stop_count = journal_count(first->journal, &first->refused);
  if (!first->channel.port->may_run_again || !settings.stop_count ||
      names_device(first->program, NULL) || first->rom->relays_input)
    return;
  Outcome outcome = {.status = STATUS_STOPPED};
  Session s = {{first->channel.port, attend, .context = &s},
               first->program,
               first->rom,
               first->services,
               &outcome,
               first->debugger,
               first->journal,
               first,
               .deadline = g_get_monotonic_time() + SECONDS_TO_RUN_AGAIN * G_TIME_SPAN_SECOND};
  g_autoptr(GArray) packets = packets_of_upload(s.rom, &settings);
  if ((s.started = upload_program(&s.channel, packets)))
    follow(&s);
  if (!s.first) {
    *first->outcome = outcome;
    first->board_ran_on = false;
  }
  g_clear_error(&s.channel.error);
}

// The watchdog resets the board in the middle of anything. The loader then says so when asked.
static void look_for_watchdog(Session *s) {
  Channel *channel = &s->channel;
  g_autoptr(GError) damage = g_steal_pointer(&channel->error);
  if (handshake(channel) && channel->was_restarted) {
    *s->outcome = (Outcome){STATUS_TRAP, .trap = TRAP_WATCHDOG, .instruction = NO_INSTRUCTION};
    s->board_ran_on = false;
    s->board_trapped = true;
    return;
  }
  g_clear_error(&channel->error);
  channel->error = g_steal_pointer(&damage);
}

// `site` is 0 before the first run, and then the address after the last call or trap.
static bool run_once(Port *port, const Program *program, const Rom *rom, Services *services,
                     Outcome *outcome, int *site, GError **error) {
  const Outcome stopped = {.status = STATUS_STOPPED, .instruction = NO_INSTRUCTION};
  g_auto(Journal) journal = journal_new();
  Session s = {{port, attend, .context = &s},
               program,
               rom,
               services,
               outcome,
               services_options(services)->debugger,
               &journal,
               .stays_busy = names_device(program, "interrupts") ||
                             names_device(program, "watchdog") ||
                             uses_service(program, SERVICE_SPAWN),
               .wanted = stopped};
  Settings settings = settings_of(services_options(services), rom);
  g_autoptr(GArray) packets = packets_of_upload(rom, &settings);
  s.started = (*site || program_flash(&s.channel, rom)) && upload_program(&s.channel, packets);
  if (s.started) {
    *outcome = s.wanted = stopped;
    s.wants_stop = false;
    if (!*site)
      services_restart_timeout(services);
    follow(&s);
    if (s.channel.is_garbled && names_device(program, "watchdog"))
      look_for_watchdog(&s);
    if (outcome->status == STATUS_TRAP && !s.board_trapped && names_device(program, NULL))
      handshake(&s.channel); // a reset lets go of the pins
    *site = MAX((int)(s.host_ended ? s.site : s.ended_at), 1);
  } else if (is_interrupted(&s)) {
    *outcome = stopped;
    outcome_stop(outcome, "interrupted before the program started");
    g_clear_error(&s.channel.error);
  }
  if (s.board_ran_on && outcome->status == STATUS_TRAP && !s.channel.error)
    run_again(&s, settings);
  outcome->has_registers &= !s.board_ran_on;
  if (outcome->status != STATUS_TRAP)
    outcome->instruction = NO_INSTRUCTION;
  if (!s.channel.error)
    return true;
  g_propagate_error(error, s.channel.error);
  return false;
}

bool session_run(Port *port, const Program *program, const Rom *rom, Services *services,
                 Outcome *outcome, GError **error) {
  for (int site = 0; run_once(port, program, rom, services, outcome, &site, error);)
    if (!services_wants_restart(services, outcome) ||
        !services_restart(services, program, outcome, site - 1))
      return true;
  return false;
}
