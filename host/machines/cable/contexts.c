#include "machines/cable/contexts.h"

#include "back/native/word.h"
#include "machines/cable/monitor.h"
#include "machines/cable/stack.h"
#include "program/compartment.h"
#include "program/word.h"
#include "target/runtime/context_layout.h"

// Each costs a round trip.
enum { MOST_CROSSINGS = 64, MOST_LISTED_THREADS = 256 };

#define AT(words, offset) ((words)[(offset) / 4])

// What lies outside the memory reads as zeros.
static void read_words(Channel *channel, uint32_t offset, uint32_t *words, size_t count) {
  size_t inside = offset < DATA_BYTES ? MIN(count, (DATA_BYTES - offset) / 4) : 0;
  g_autofree TaggedWord *tagged = g_new0(TaggedWord, count);
  if (inside)
    monitor_peek(channel, (int)offset / 4, tagged, inside);
  for (size_t i = 0; i < count; i++)
    words[i] = tagged[i].value;
}

static uint32_t read_word(Channel *channel, uint32_t offset) {
  uint32_t word;
  read_words(channel, offset, &word, 1);
  return word;
}

static uint32_t read_register(Channel *channel, int number) {
  TaggedWord word;
  monitor_peek(channel, PEEK_ROWS + (ROW(OSE_BANK_KERNEL, number) ^ PRIVILEGED_FLIP), &word, 1);
  return word.value;
}

static uint32_t offset_of(uint32_t pointer) {
  return pointer ? GET(OSE_PTR_ADDRESS, pointer) - DATA_BASE : 0;
}

static Chain follow_records(Channel *channel, const Rom *rom, uint32_t base, uint32_t record) {
  Chain chain = {g_array_new(false, false, sizeof(Crossing)), MAX(MIN(record, DATA_BYTES), base)};
  for (int i = 0; i < MOST_CROSSINGS && record >= base && record < DATA_BYTES; i++) {
    uint32_t words[RECORD_BYTES / 4];
    read_words(channel, record, words, G_N_ELEMENTS(words));
    chain.end = record;
    int call = rom_origin(rom, AT(words, RECORD_SITE) - 1);
    if (AT(words, RECORD_KIND) & KIND_FIRST || call < 0 || AT(words, RECORD_OUTER) <= record)
      break;
    Crossing crossing = {call, (record + RECORD_BYTES - base) / 4, AT(words, RECORD_RETURN)};
    g_array_append_val(chain.crossings, crossing);
    record = AT(words, RECORD_OUTER);
  }
  return chain;
}

Chain chain_read(Channel *channel, const Rom *rom, uint32_t base, Outcome *outcome) {
  outcome->thread = 0;
  if (!rom->has_contexts || outcome->is_in_handler)
    return (Chain){g_array_new(false, false, sizeof(Crossing)), DATA_BYTES};
  uint32_t thread = offset_of(read_register(channel, THREAD_REGISTER));
  if (thread && read_word(channel, AT_LAST_THREAD) > MAIN_THREAD)
    outcome->thread = (int)read_word(channel, thread + THREAD_NUMBER);
  return follow_records(channel, rom, base, read_register(channel, STACK_TOP_REGISTER));
}

void chain_clear(Chain *chain) {
  g_clear_pointer(&chain->crossings, g_array_unref);
}

static ThreadState state_of(Channel *channel, const Program *program, const Rom *rom,
                            const uint32_t *thread) {
  uint32_t owner = offset_of(AT(thread, THREAD_OWNER)), base = offset_of(AT(thread, THREAD_STACK));
  ThreadState state = {(int)AT(thread, THREAD_NUMBER),
                       owner ? (int)read_word(channel, owner + THREAD_NUMBER) : 0,
                       .instruction = rom_origin(rom, AT(thread, THREAD_SITE) - 1)};
  if (state.instruction < 0)
    return state;
  g_auto(Chain) chain = follow_records(channel, rom, base, AT(thread, THREAD_TOP));
  uint32_t words[MOST_REPORTED_STACK / 4];
  size_t count = MIN(chain.end - base, sizeof words) / 4;
  read_words(channel, base, words, count);
  g_autofree Outcome *parked = g_new0(Outcome, 1);
  parked->instruction = state.instruction;
  parked->integers[R39].value = (int32_t)AT(thread, THREAD_RETURN);
  g_auto(Stack) stack = stack_read(program, rom, words, count, parked);
  chain_show(&chain, &stack.view);
  backtrace_find_callers(program, &stack.view, parked);
  memcpy(state.callers, parked->callers, sizeof state.callers);
  state.caller_count = parked->caller_count;
  return state;
}

static int by_number(const void *a, const void *b) {
  int first = ((const ThreadState *)a)->number, second = ((const ThreadState *)b)->number;
  return (first > second) - (first < second);
}

void contexts_find_threads(Channel *channel, const Program *program, const Rom *rom,
                           Outcome *outcome) {
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(ThreadState));
  uint32_t thread[THREAD_TABLES / 4];
  for (uint32_t at = rom->has_contexts ? offset_of(read_word(channel, AT_THREADS)) : 0;
       at && all->len < MOST_LISTED_THREADS; at = offset_of(AT(thread, THREAD_NEXT))) {
    read_words(channel, at, thread, G_N_ELEMENTS(thread));
    ThreadState state = state_of(channel, program, rom, thread);
    g_array_append_val(all, state);
  }
  g_array_sort(all, by_number);
  outcome->thread_count = (int)MIN(all->len, MOST_REPORTED_THREADS);
  for (int i = 0; i < outcome->thread_count; i++)
    outcome->threads[i] = g_array_index(all, ThreadState, i);
}

uint32_t contexts_find_object(Channel *channel, const Program *program, const Rom *rom,
                              const Outcome *outcome, int label) {
  int at = MAX(program->data_at[label], program->object_at[label]);
  int holder = compartment_of(program, at);
  const Instruction *in = program_at(program, at);
  bool is_own = in->op == OP_WOBJECT && in->mode == OBJECT_OWN;
  if (rom->label_slot[label] < 0 || (!is_own && rom->label_address[label]))
    return offset_of(rom->label_address[label]);
  uint32_t table = 0;
  if (!is_own) {
    table = read_word(channel, AT_COMPARTMENTS + (holder << COMPARTMENT_SHIFT) + COMPARTMENT_TABLE);
  } else if (holder == compartment_of(program, outcome->instruction)) {
    table = read_register(channel, OWN_TABLE_REGISTER);
  } else if (!outcome->is_in_handler) {
    uint32_t thread = offset_of(read_register(channel, THREAD_REGISTER));
    table = read_word(channel, thread + THREAD_OWN_TABLES + 4 * holder);
  }
  return table ? offset_of(read_word(channel, offset_of(table) + 4 * rom->label_slot[label])) : 0;
}
