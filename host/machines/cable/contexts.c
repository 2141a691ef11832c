#include "machines/cable/contexts.h"

#include "back/native/rows.h"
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

// The board is not asked, since without contexts or stops it would not answer.
static uint32_t top_of_handlers_stack(const Rom *rom) {
  uint32_t pointer = 0;
  if (AT_HANDLERS_STACK + sizeof pointer <= rom->data->len)
    memcpy(&pointer, rom->data->data + AT_HANDLERS_STACK, sizeof pointer);
  return offset_of(GUINT32_FROM_LE(pointer));
}

Chain chain_read(Channel *channel, const Rom *rom, uint32_t base, Outcome *outcome) {
  outcome->thread = 0;
  if (!rom->has_contexts || outcome->is_in_handler) {
    uint32_t end = outcome->is_in_handler ? top_of_handlers_stack(rom) : DATA_BYTES;
    return (Chain){g_array_new(false, false, sizeof(Crossing)), MAX(MIN(end, DATA_BYTES), base)};
  }
  uint32_t thread = offset_of(read_register(channel, THREAD_REGISTER));
  if (thread && read_word(channel, AT_LAST_THREAD) > MAIN_THREAD)
    outcome->thread = (int)read_word(channel, thread + THREAD_NUMBER);
  return follow_records(channel, rom, base, read_register(channel, STACK_TOP_REGISTER));
}

void chain_clear(Chain *chain) {
  g_clear_pointer(&chain->crossings, g_array_unref);
}

typedef struct {
  uint32_t at, words[THREAD_TABLES / 4];
} ThreadRecord;

static GArray *read_threads(Channel *channel, const Rom *rom) {
  GArray *all = g_array_new(false, false, sizeof(ThreadRecord));
  ThreadRecord thread = {.at = rom->has_contexts ? offset_of(read_word(channel, AT_THREADS)) : 0};
  for (; thread.at && all->len < MOST_LISTED_THREADS;
       thread.at = offset_of(AT(thread.words, THREAD_NEXT))) {
    read_words(channel, thread.at, thread.words, G_N_ELEMENTS(thread.words));
    g_array_append_val(all, thread);
  }
  return all;
}

static int owner_of(Channel *channel, const uint32_t *thread) {
  uint32_t owner = offset_of(AT(thread, THREAD_OWNER));
  return owner ? (int)read_word(channel, owner + THREAD_NUMBER) : 0;
}

GArray *contexts_list_threads(Channel *channel, const Rom *rom) {
  g_autoptr(GArray) records = read_threads(channel, rom);
  GArray *threads = g_array_new(false, false, sizeof(LiveThread));
  for (guint i = 0; i < records->len; i++) {
    const uint32_t *words = g_array_index(records, ThreadRecord, i).words;
    bool waits = AT(words, THREAD_WORD);
    LiveThread thread = {(int)AT(words, THREAD_NUMBER), (int)AT(words, THREAD_PRIORITY), waits,
                         waits ? owner_of(channel, words) : 0};
    g_array_append_val(threads, thread);
  }
  return g_array_append_vals(threads, &(LiveThread){MAIN_THREAD, .priority = MAIN_PRIORITY},
                             !threads->len);
}

// The support library works for the instruction that called it.
static int instruction_at(const Rom *rom, uint32_t address, const Ending *ending) {
  if (address >= (uint32_t)rom->program_start)
    return rom_origin(rom, address);
  return rom_origin(rom, ending->rows[ROW(OSE_BANK_EXTRA, SUPPORT_RETURN_REGISTER)].value - 1);
}

static void read_kept_rows(Channel *channel, const Rom *rom, uint32_t at, Ending *ending) {
  int count = rows_count(rom->thread_rows), size = rows_bytes(rom->thread_rows, true) / 4;
  g_autofree TaggedWord *kept = g_new0(TaggedWord, size);
  if (at / 4 + size <= DATA_BYTES / 4)
    monitor_peek(channel, (int)at / 4, kept, size);
  for (int row = 0, i = 0; row < PROGRAM_ROW_COUNT; row++) {
    if (!rows_have(rom->thread_rows, row))
      continue;
    ending->rows[row] = kept[i];
    if (rom->threads_keep_tags)
      ending->rows[row].tag = (uint8_t)(kept[count + i / 4].value >> i % 4 * 8);
    i++;
  }
}

// One that has yet to start stands at its function's first word, and not after a gate.
static Chain read_parked(Channel *channel, const Rom *rom, const ThreadRecord *thread,
                         Ending *ending, Outcome *outcome) {
  const uint32_t *words = thread->words;
  uint32_t site = AT(words, THREAD_SITE),
           base = MIN(offset_of(AT(words, THREAD_STACK)), DATA_BYTES);
  *ending = (Ending){.stack_top = base & ~3U};
  if (AT(words, THREAD_PARKED) == PARKED_AT_GATE) {
    ending->rows[R39] = (TaggedWord){32, .value = AT(words, THREAD_RETURN)};
    bool is_new = base == AT(words, THREAD_TOP) && rom_origin(rom, ending->rows[R39].value - 1) < 0;
    outcome->instruction = rom_origin(rom, site - !is_new);
  } else {
    read_kept_rows(channel, rom, thread->at + THREAD_ROWS, ending);
    ending->site = AT(words, THREAD_RESUME);
    outcome->instruction = instruction_at(rom, ending->site, ending);
  }
  ending_take_rows(ending, outcome);
  outcome->thread = (int)AT(words, THREAD_NUMBER);
  return follow_records(channel, rom, ending->stack_top, AT(words, THREAD_TOP));
}

static Chain read_interrupted(Channel *channel, const Rom *rom, Ending *ending, Outcome *outcome) {
  TaggedWord rows[G_N_ELEMENTS(ending->rows)];
  monitor_exchange_files(channel);
  monitor_peek(channel, PEEK_ROWS, rows, G_N_ELEMENTS(rows));
  monitor_exchange_files(channel);
  for (size_t row = 0; row < G_N_ELEMENTS(rows); row++)
    ending->rows[row] = rows[row ^ PRIVILEGED_FLIP];
  ending->site = read_word(channel, AT_WATCH);
  ending->stack_top =
      MIN(offset_of(ending->rows[ROW(OSE_BANK_KERNEL, STACK_REGISTER)].value), DATA_BYTES) & ~3U;
  ending_take_rows(ending, outcome);
  outcome->instruction = instruction_at(rom, ending->site, ending);
  return chain_read(channel, rom, ending->stack_top, outcome);
}

Chain contexts_read_thread(Channel *channel, const Rom *rom, int number, const Outcome *halted,
                           Ending *ending, Outcome *outcome) {
  *outcome = (Outcome){halted->status, .trap = halted->trap, .instruction = NO_INSTRUCTION};
  *ending = (Ending){0};
  g_autoptr(GArray) records = read_threads(channel, rom);
  bool is_interrupted = !records->len && number == MAIN_THREAD;
  for (guint i = 0; i < records->len; i++) {
    const ThreadRecord *thread = &g_array_index(records, ThreadRecord, i);
    if ((int)AT(thread->words, THREAD_NUMBER) != number)
      continue;
    is_interrupted = thread->at == offset_of(read_register(channel, THREAD_REGISTER));
    if (!is_interrupted)
      return read_parked(channel, rom, thread, ending, outcome);
  }
  return is_interrupted && halted->is_in_handler && halted->status != STATUS_TRAP
             ? read_interrupted(channel, rom, ending, outcome)
             : (Chain){0};
}

static ThreadState state_of(Channel *channel, const Program *program, const Rom *rom,
                            const ThreadRecord *thread) {
  g_autofree Ending *ending = g_new(Ending, 1);
  g_autofree Outcome *parked = g_new0(Outcome, 1);
  g_auto(Chain) chain = read_parked(channel, rom, thread, ending, parked);
  ThreadState state = {parked->thread, owner_of(channel, thread->words),
                       .instruction = parked->instruction};
  if (state.instruction < 0)
    return state;
  size_t count = MIN(chain.end - ending->stack_top, sizeof ending->stack) / 4;
  read_words(channel, ending->stack_top, ending->stack, count);
  g_auto(Stack) stack = stack_read(program, rom, ending->stack, count, parked);
  chain_show(&chain, &stack.view);
  backtrace_find_callers(program, &stack.view, parked);
  memcpy(state.callers, parked->callers, sizeof state.callers);
  state.caller_count = parked->caller_count;
  return state;
}

static int by_number(const void *a, const void *b) {
  uint32_t first = AT(((const ThreadRecord *)a)->words, THREAD_NUMBER);
  uint32_t second = AT(((const ThreadRecord *)b)->words, THREAD_NUMBER);
  return (first > second) - (first < second);
}

static void find_threads(Channel *channel, const Program *program, const Rom *rom,
                         Outcome *outcome) {
  g_autoptr(GArray) all = read_threads(channel, rom);
  g_array_sort(all, by_number);
  outcome->thread_count = (int)MIN(all->len, MOST_REPORTED_THREADS);
  for (int i = 0; i < outcome->thread_count; i++)
    outcome->threads[i] = state_of(channel, program, rom, &g_array_index(all, ThreadRecord, i));
}

void contexts_trace_trap(Channel *channel, const Program *program, const Rom *rom,
                         const Ending *ending, Outcome *outcome) {
  g_auto(Chain) chain = chain_read(channel, rom, ending->stack_top, outcome);
  g_auto(Stack) stack = stack_read(program, rom, ending->stack, ending->stack_words, outcome);
  chain_show(&chain, &stack.view);
  backtrace_find_callers(program, &stack.view, outcome);
  if (outcome->trap == TRAP_DEADLOCK)
    find_threads(channel, program, rom, outcome);
}

static bool is_own(const Program *program, int label) {
  int at = program->object_at[label];
  return at >= 0 && program_at(program, at)->op == OP_WOBJECT &&
         program_at(program, at)->mode == OBJECT_OWN;
}

static uint32_t find_own_table(Channel *channel, const Program *program, const Rom *rom,
                               const Outcome *outcome, int holder) {
  bool is_inside = holder == compartment_of(program, outcome->instruction);
  if (outcome->is_in_handler)
    return is_inside ? read_word(channel, AT_HANDLERS_TABLE) : 0;
  if (!rom->has_contexts)
    return read_word(channel, AT_OWN_TABLE);
  g_autoptr(GArray) records = read_threads(channel, rom);
  for (guint i = 0; i < records->len; i++) {
    const ThreadRecord *thread = &g_array_index(records, ThreadRecord, i);
    if ((int)AT(thread->words, THREAD_NUMBER) == outcome_activity(outcome))
      return read_word(channel, thread->at + THREAD_OWN_TABLES + 4 * holder);
  }
  return 0;
}

uint32_t contexts_read_pointer(Channel *channel, const Program *program, const Rom *rom,
                               const Outcome *outcome, int label) {
  int at = MAX(program->data_at[label], program->object_at[label]);
  int holder = compartment_of(program, at);
  uint32_t table =
      is_own(program, label) ? find_own_table(channel, program, rom, outcome, holder)
      : rom->has_contexts
          ? read_word(channel, AT_COMPARTMENTS + (holder << COMPARTMENT_SHIFT) + COMPARTMENT_TABLE)
          : read_word(channel, AT_TABLE);
  return table && rom->label_slot[label] >= 0
             ? read_word(channel, offset_of(table) + 4 * rom->label_slot[label])
             : 0;
}

uint32_t contexts_find_object(Channel *channel, const Program *program, const Rom *rom,
                              const Outcome *outcome, int label) {
  bool is_fixed =
      rom->label_slot[label] < 0 || (!is_own(program, label) && rom->label_address[label]);
  return offset_of(is_fixed ? (uint32_t)rom->label_address[label]
                            : contexts_read_pointer(channel, program, rom, outcome, label));
}
