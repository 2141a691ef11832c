#include "tests/core/lockstep.h"

#include "back/native/word.h"
#include "tests/core/predictor.h"
#include <string.h>

enum { HISTORY = 12, LONGEST_WAIT = 100, REMEMBERED = 128 };

// Cycles lost to a fault or a write of code, and after an answer from the bus.
enum { DIVERSION_CYCLES = 5, REFETCH_CYCLES = 2 };

// An interrupt stops the word that would end so many cycles later.
enum { INTERRUPT_CYCLES = 4 };

// From F to W.
enum { FETCH_CYCLES = 4 };

typedef struct {
  int address;
  uint32_t word;
  bool privileged;
  Effect effect;
} Executed;

typedef struct {
  Model model;
  Bench *bench;
  Executed history[HISTORY]; // the newest first
  int64_t cycle;             // the core's
  int64_t due;               // when the model's newest word retires
  int64_t ready[ROWS], ready_as_index[ROWS];
  Predictor predictor;
  int64_t fetched; // the newest word's last cycle in F

  GRand *random;
  int calm;                   // the mean number of cycles between interrupts
  bool is_wanted[REMEMBERED]; // by cycle: the line was high, and the model open to it
  TestDevices devices;        // the core's
  BusAccess on_wishbone;      // as it began
  int waited;                 // for that
} Lockstep;

static void schedule(Lockstep *l, const Effect *last, const Effect *e) {
  int64_t due = l->due + 1;
  bool waits_for_memory = false;
  if (last->trap || last->deed == DOES_SET_CODE)
    due += DIVERSION_CYCLES;
  else if (last->bus_cycles)
    due += REFETCH_CYCLES;
  else if (last->redirects)
    due += OSE_REDIRECT_CYCLES;
  else
    waits_for_memory = last->deed == DOES_STORE && e->deed == DOES_LOAD;
  l->fetched = due - FETCH_CYCLES;
  due += waits_for_memory;
  if (e->a_row != NO_ROW)
    due = MAX(due, l->ready[e->a_row]);
  if (e->b_row != NO_ROW)
    due = MAX(due, (e->is_indexed ? l->ready_as_index : l->ready)[e->b_row]);
  l->due = due;
}

static void note_result(Lockstep *l, const Effect *e) {
  if (e->row == NO_ROW || e->trap)
    return;
  l->ready[e->row] = MAX(l->ready[e->row], l->due + 1 + e->delay);
  l->ready_as_index[e->row] =
      MAX(l->ready_as_index[e->row], l->due + 1 + LATENCY_AS_INDEX(e->delay));
}

static void count_pairs(const Lockstep *l, WordTally *tally) {
  const Effect *user = &l->history[0].effect;
  bool has_run = user->trap != OSE_TRAP_ILLEGAL_WORD && user->trap != OSE_HELD;
  for (int operand = 0; operand < 2 && has_run; operand++) {
    int row = operand ? user->b_row : user->a_row;
    for (int distance = 1; row != NO_ROW && distance <= FARTHEST_PRODUCER; distance++) {
      const Effect *producer = &l->history[distance].effect;
      if (producer->row == row && !producer->trap) {
        tally->pairs[producer->deed][user->deed][operand][distance - 1]++;
        break;
      }
    }
  }
}

static void count(const Lockstep *l, WordTally *tally) {
  const Effect *e = &l->history[0].effect;
  count_pairs(l, tally);
  tally->words += l->history[0].address >= OSE_FIRST_HANDLER_GATE + OSE_GATES;
  tally->traps[e->trap] += !e->is_interrupted;
  tally->interrupted[e->deed] += e->is_interrupted;
  tally->bus[e->bus.route][e->bus.writes][e->bus.lanes]++;
}

static Observed foreseen(const Executed *done) {
  const Effect *e = &done->effect;
  Observed o = {!e->trap,
                e->trap,
                e->is_interrupted,
                !e->trap && e->row != NO_ROW,
                done->address,
                e->row,
                PUT(OSE_TAG_POINTER, e->result.is_pointer) | e->result.width,
                e->result.value,
                .bus = e->bus};
  o.writes_code = !e->trap && e->deed == DOES_SET_CODE;
  o.stored_at = (int)(o.writes_code ? e->a.value % CODE_WORDS : e->address / 4 % DATA_WORDS);
  o.stored = o.writes_code ? e->b.value : e->b.value << e->address % 4 * 8;
  o.lanes = writes_memory(e) ? ((1 << e->size) - 1) << e->address % 4 : 0;
  o.mark = e->size == 4 && e->b.is_pointer;
  o.writes_port = !e->trap && e->deed == DOES_OUT;
  o.port = (int)e->address;
  o.sent = e->a.value;
  return o;
}

static uint32_t stored_bits(Observed o) {
  return o.stored & (o.writes_code ? UINT32_MAX : bits_of_lanes(o.lanes));
}

static uint32_t sent_bits(BusAccess access) {
  return access.writes ? access.value & bits_of_lanes(access.lanes) : 0;
}

static bool is_same_access(BusAccess a, BusAccess b) {
  return a.route == b.route && (!a.route || (a.writes == b.writes && a.address == b.address &&
                                             a.lanes == b.lanes && sent_bits(a) == sent_bits(b)));
}

static bool agree(Observed a, Observed b) {
  return a.retired == b.retired && a.faulted == b.faulted && a.interrupted == b.interrupted &&
         is_same_access(a.bus, b.bus) && a.address == b.address && a.writes_row == b.writes_row &&
         (!a.writes_row || (a.row == b.row && a.tag == b.tag && a.value == b.value)) &&
         a.writes_code == b.writes_code && a.lanes == b.lanes && (!a.lanes || a.mark == b.mark) &&
         (!(a.writes_code || a.lanes) || a.stored_at == b.stored_at) &&
         stored_bits(a) == stored_bits(b) && a.writes_port == b.writes_port &&
         (!a.writes_port || (a.port == b.port && a.sent == b.sent));
}

// The line rises at any time, and falls at any time, taken or not. The source never holds still.
static void play_interrupts(Lockstep *l, uint32_t noise) {
  Bench *bench = l->bench;
  bench->source = (int)(noise % 8);
  bench->interrupt = bench->interrupt ? noise / 8 % 6 : l->calm && noise / 8 % l->calm == 0;
  l->is_wanted[l->cycle % REMEMBERED] = bench->interrupt && model_is_open(&l->model);
}

// Wishbone's lines are noise, wherever they mean nothing. Returns whether the master kept the
// rules.
static bool play_devices(Lockstep *l, BusAccess access, uint32_t noise) {
  Bench *bench = l->bench;
  bool is_waiting = access.route == ROUTE_WISHBONE;
  SlaveAnswer answer = test_devices_answer(&l->devices);
  bool answers = is_waiting && l->waited == answer.waits;
  bench->wishbone_value = answers ? answer.value : noise;
  bench->wishbone_ack = is_waiting ? answers && answer.acknowledges : noise >> 31;
  bench->wishbone_err = is_waiting ? answers && answer.fails : noise >> 30 & 1;
  if (is_waiting && !l->waited++)
    l->on_wishbone = access;
  if (access.route == ROUTE_BUILT_IN) {
    test_devices_access(&l->devices, access);
    memcpy(bench->built_in, l->devices.built_in, sizeof bench->built_in);
  }
  return !is_waiting || (is_same_access(access, l->on_wishbone) && l->waited <= answer.waits + 1);
}

// Runs until a word ends, or has an effect too early.
static Observed step_core(Lockstep *l) {
  Observed seen = {0};
  l->waited = 0;
  for (int cycles = 0; cycles < LONGEST_WAIT + MIN(l->waited, BUS_TIMEOUT); cycles++) {
    bench_cycle(l->bench, &seen);
    l->cycle++;
    uint32_t noise = g_rand_int(l->random);
    play_interrupts(l, noise);
    if (seen.writes_port)
      l->bench->ports[seen.port] = seen.sent;
    l->bench->recall = l->bench->ports[RECALLING_PORT] % 2;
    if (!play_devices(l, seen.bus, noise) || seen.retired || seen.faulted || seen.interrupted ||
        seen.writes_row || seen.writes_code || seen.lanes || seen.writes_port ||
        seen.bus.route == ROUTE_BUILT_IN)
      break;
  }
  if (l->waited && !seen.bus.route) {
    seen.bus = l->on_wishbone;
    test_devices_access(&l->devices, seen.bus);
  }
  return seen;
}

static bool is_interrupted_at(const Lockstep *l, int64_t cycle) {
  return cycle >= INTERRUPT_CYCLES && l->is_wanted[(cycle - INTERRUPT_CYCLES) % REMEMBERED];
}

// A word that waits for the divider or a port has no exact time, and neither has the first. An
// interrupt ends that wait, from its second cycle on.
static void time_loosely(Lockstep *l) {
  int64_t earliest = l->due;
  while (l->due < l->cycle && (l->due == earliest || !is_interrupted_at(l, l->due)))
    l->due++;
}

// The core goes first, since the cycle in which a word ends decides whether it is interrupted.
static Observed step_both(Lockstep *l) {
  Model *model = &l->model;
  memmove(l->history + 1, l->history, sizeof l->history - sizeof *l->history);
  uint32_t word = model->code[model->pc];
  l->history[0] = (Executed){model->pc, word, model->privileged, model_try(model, word)};
  Effect *effect = &l->history[0].effect;
  bool is_first = !l->cycle;
  schedule(l, &l->history[1].effect, effect);
  Observed seen = step_core(l);
  if (effect->waits_for_unit || is_first)
    time_loosely(l);
  if (l->waited < LONGEST_WAIT && is_interrupted_at(l, l->due))
    model_interrupt(effect, l->bench->source);
  if (effect->row != NO_ROW && effect->is_unspecified)
    effect->result.value = seen.value;
  l->due += effect->bus_cycles;
  note_result(l, effect);
  if (effect->deed == DOES_BRANCH && effect->trap != OSE_HELD && !model->privileged &&
      !model->handling)
    effect->redirects =
        predictor_is_wrong(&l->predictor, model->pc, effect->redirects, l->fetched, l->due);

  // A word opens the core in the cycle in which it ends, but a write of the controls a cycle later.
  model_commit(model, effect);
  if (effect->deed != DOES_OUT)
    l->is_wanted[l->cycle % REMEMBERED] = l->bench->interrupt && model_is_open(model);
  return seen;
}

static void append_observed(GString *text, const char *who, int64_t cycle, Observed o) {
  const char *end = o.interrupted ? "interrupts"
                    : o.faulted   ? "faults at"
                    : o.retired   ? "retires"
                                  : "does not end";
  g_string_append_printf(text, "\n%s cycle %" G_GINT64_FORMAT ", %s %04X", who, cycle, end,
                         o.address);
  if (o.writes_row) {
    g_string_append(text, ", ");
    native_print_row(text, o.row);
    g_string_append_printf(text, " = %08X with tag %d", o.value, o.tag);
  }
  if (o.writes_code || o.lanes)
    g_string_append_printf(text, ", %s word %04X = %08X in lanes %X with mark %d",
                           o.writes_code ? "code" : "data", o.stored_at, stored_bits(o), o.lanes,
                           o.mark);
  if (o.writes_port)
    g_string_append_printf(text, ", port %d = %08X", o.port, o.sent);
  if (o.bus.route)
    g_string_append_printf(text, ", %s %s word %04X in lanes %X, %08X",
                           o.bus.writes ? "writes" : "reads",
                           o.bus.route == ROUTE_WISHBONE ? "Wishbone's" : "the built-in",
                           o.bus.address, o.bus.lanes, sent_bits(o.bus));
}

static GString *recent_words(const Lockstep *l, uint32_t seed) {
  GString *text = g_string_new(NULL);
  g_string_printf(text, "native words%s, seed %u:", l->model.has_tags ? "" : " without tags", seed);
  for (const Executed *done = l->history + HISTORY; done-- > l->history;) {
    const Effect *e = &done->effect;
    g_string_append_printf(text, "\n  %04X %08X  a=%08X/%-2d b=%08X/%-2d trap=%d  ", done->address,
                           done->word, e->a.value, e->a.width + 64 * e->a.is_pointer, e->b.value,
                           e->b.width + 64 * e->b.is_pointer, e->trap);
    native_print(text, done->word, done->privileged);
  }
  return text;
}

static char *run(Lockstep *l, uint32_t seed, int end, WordTally *tally) {
  while (l->model.pc != end) {
    Observed seen = step_both(l), expected = foreseen(l->history);
    count(l, tally);
    if (l->due == l->cycle && agree(expected, seen))
      continue;
    GString *text = recent_words(l, seed);
    append_observed(text, "model:", l->due, expected);
    append_observed(text, "core: ", l->cycle, seen);
    return g_string_free(text, false);
  }
  return NULL;
}

char *compare_with_model(bool has_tags, uint32_t seed, WordTally *tally) {
  g_autofree Lockstep *l = g_new0(Lockstep, 1);
  Model *model = &l->model;
  model->has_tags = has_tags;
  model->privileged = true;
  model->devices = l->devices = test_devices_new(seed);
  l->calm = (const int[]){0, 20, 100, 400}[seed % 4];
  model->may_be_interrupted = l->calm;
  g_autoptr(GRand) random = l->random = g_rand_new_with_seed(~seed);
  int end = invent_program(seed, model);
  Bench *bench = l->bench = bench_new(has_tags, seed);
  memcpy(bench->code, model->code, sizeof model->code);
  memcpy(bench->data, model->data, sizeof model->data);
  memcpy(bench->marks, model->marks, sizeof model->marks);
  memcpy(bench->built_in, l->devices.built_in, sizeof bench->built_in);
  bench->absent = l->devices.absent;
  for (int i = 0; i < HISTORY; i++)
    l->history[i].effect.row = NO_ROW;
  char *report = run(l, seed, end, tally);
  if (!report && (memcmp(bench->data, model->data, sizeof model->data) != 0 ||
                  memcmp(bench->marks, model->marks, sizeof model->marks) != 0))
    report = g_strdup_printf("native words, seed %u: the memories differ at the end", seed);
  bench_free(bench);
  tally->programs++;
  tally->overruled += l->predictor.overruled;
  return report;
}
