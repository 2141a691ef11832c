// The core shows only when each word retires. The cause of a gap follows from the words around it.
#include "tools/profile/words.h"

#include "back/native/word.h"
#include "program/word.h"
#include "target/runtime/layout.h"

typedef struct {
  Native native;
  bool has_origin, is_call;
  CostKind in_runtime;
} Word;

// In a share, `previous` is its last word of any kind, and `last` the last with an instruction.
struct WordCounter {
  Profile *profile;
  Word *words;         // by address
  int thread;          // that runs, or that a handler has interrupted
  GHashTable *numbers; // of the threads, by the kernel's pointers to them
  void *newest_number;
  bool has_missed;         // since the last of the program's words
  uint64_t previous_cycle; // of the last of the program's words, or 0
};

static bool is_call(const Program *program, const Rom *rom, int address, const Word *word) {
  NativeOp op = word->native.op;
  const Instruction *in = program_at(program, rom_origin(rom, address));
  bool was_linked =
      word[-1].native.op == N_POINT && word[-1].native.imm == (address + 1) % CODE_WORDS;
  return (op == N_CALL && in->op != OP_ENTER && in->op != OP_LEAVE) ||
         ((op == N_JUMP_TO || op == N_JUMP) && was_linked);
}

WordCounter *word_counter_new(Profile *profile) {
  const Program *program = profile->program;
  const Rom *rom = profile->rom;
  WordCounter *counter = g_new(WordCounter, 1);
  *counter = (WordCounter){profile, g_new0(Word, profile->site_count), MAIN_THREAD,
                           .numbers = g_hash_table_new(NULL, NULL)};
  profile->running->last = rom->code_start;
  for (int address = rom->program_start; address < LOADER_WORDS + (int)rom->code->len; address++) {
    Word *word = &counter->words[address];
    native_decode(g_array_index(rom->code, uint32_t, address - LOADER_WORDS), &word->native);
    word->has_origin = rom_origin(rom, address) >= 0;
    const Instruction *in = word->has_origin ? program_at(program, rom_origin(rom, address)) : NULL;
    word->is_call = in && is_call(program, rom, address, word);
    bool is_system =
        in && (in->op == OP_PCP || (in->op == OP_WRUNTIME && in->mode == SERVICE_SYSTEM));
    word->in_runtime = is_system ? COST_CALLS : COST_RUNTIME;
  }
  return counter;
}

void word_counter_free(WordCounter *counter) {
  g_hash_table_unref(counter->numbers);
  g_free(counter->words);
  g_free(counter);
}

static void charge(const WordCounter *counter, CostKind kind, uint64_t cycles) {
  profile_charge(counter->profile, counter->profile->running->last, kind, cycles);
}

static void follow_calls(const WordCounter *counter, int from, int address) {
  const Word *previous = &counter->words[from];
  if (previous->is_call && counter->words[address].has_origin)
    profile_call(counter->profile, from, address, from + 1);
  else if (previous->native.op == N_JUMP_TO)
    profile_jump(counter->profile, address);
}

static CostKind cause_of_wait(NativeOp previous, NativeOp op) {
  if (op >= N_DIVIDE && op <= N_REMAINDER)
    return COST_DIVIDE;
  return native_stores(previous) && native_loads(op) ? COST_MEMORY : COST_OPERAND;
}

// No operand takes as long as a redirect.
static bool redirects(NativeOp previous, NativeOp op, uint64_t lost) {
  return previous == N_JUMP_TO || (native_is_branch(previous) && lost >= OSE_REDIRECT_CYCLES &&
                                   cause_of_wait(previous, op) != COST_DIVIDE);
}

static void charge_runtime(const WordCounter *counter, uint64_t cycles) {
  CostKind usual = counter->words[counter->profile->running->last].in_runtime ?: COST_RUNTIME;
  charge(counter, counter->has_missed ? COST_MISSES : usual, cycles);
}

static void switch_to(WordCounter *counter, int activity, uint64_t cycle) {
  Profile *profile = counter->profile;
  if (activity == profile->running->activity)
    return;
  if (counter->previous_cycle) {
    charge_runtime(counter, cycle - counter->previous_cycle);
    counter->previous_cycle = cycle;
  }
  profile_switch(profile, activity);
  if (activity == ACTIVITY_IDLE)
    profile->running->last = profile->rom->threads_rest;
  else if (activity == ACTIVITY_HANDLERS)
    profile->running->last = profile->rom->handler_ends;
  else if (profile->running->last < 0)
    profile->running->last = profile->rom->program_start;
}

static void follow_activities(WordCounter *counter, const Retirement *word) {
  const Rom *rom = counter->profile->rom;
  bool is_in_handler = counter->profile->running->activity == ACTIVITY_HANDLERS;
  void *value = GUINT_TO_POINTER(word->value); // NOLINT(performance-no-int-to-ptr)
  if (word->address == rom->thread_made)
    counter->newest_number = value;
  else if (word->address == rom->thread_made + 1)
    g_hash_table_insert(counter->numbers, value, counter->newest_number);
  else if (word->address == rom->thread_runs)
    counter->thread = GPOINTER_TO_INT(g_hash_table_lookup(counter->numbers, value)) ?: MAIN_THREAD;
  else if (word->address == rom->threads_rest)
    counter->thread = ACTIVITY_IDLE;
  if (rom->handler_ends && word->address >= OSE_FIRST_HANDLER &&
      word->address < OSE_FIRST_HANDLER_GATE)
    is_in_handler = true;
  else if (word->address == rom->handler_ends || word->address == rom->handler_ends + 1)
    is_in_handler = false;
  switch_to(counter, is_in_handler ? ACTIVITY_HANDLERS : counter->thread, word->cycle);
}

void word_counter_retire(WordCounter *counter, const Retirement *retired) {
  Share *share = counter->profile->running;
  int start = counter->profile->rom->program_start, previous = share->previous;
  int address = retired->address;
  uint64_t cycle = retired->cycle;
  if (address < start) { // charged on the way out, since the runtime may be ending the run
    const Rom *rom = counter->profile->rom;
    follow_activities(counter, retired);
    counter->has_missed |=
        address && (address == rom->miss_starts || address == rom->far_miss_starts ||
                    address == rom->object_misses || address == rom->constant_misses);
    if (counter->profile->running == share && counter->previous_cycle)
      share->previous = 0;
    return;
  }
  const Word *word = &counter->words[address];
  uint64_t lost = !counter->previous_cycle ? 0 : cycle - counter->previous_cycle - 1;
  if (previous < start) {
    charge_runtime(counter, lost);
    lost = 0;
    if (counter->has_missed) // a call or a return went on after it
      follow_calls(counter, share->last, address);
    counter->has_missed = false;
  } else {
    if (redirects(counter->words[previous].native.op, word->native.op, lost)) {
      charge(counter, COST_BRANCH, MIN(lost, OSE_REDIRECT_CYCLES));
      lost -= MIN(lost, OSE_REDIRECT_CYCLES);
    }
    follow_calls(counter, previous, address);
  }
  share->last = word->has_origin ? address : share->last;
  if (lost)
    charge(counter, cause_of_wait(counter->words[previous].native.op, word->native.op), lost);
  charge(counter, COST_WORDS, 1);
  share->previous = address;
  counter->previous_cycle = cycle;
}

void word_counter_end(WordCounter *counter, uint64_t cycles) {
  uint64_t counted = costs_sum(&counter->profile->total) + counter->profile->in_stops;
  charge_runtime(counter, MAX(cycles, counted) - counted);
}
