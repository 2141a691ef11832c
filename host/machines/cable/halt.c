#include "machines/cable/halt.h"

#include "back/native/word.h"
#include "back/translate/analysis/widths.h"
#include "back/translate/emit/operands.h"
#include "back/translate/types.h"
#include "machines/cable/contexts.h"
#include "machines/cable/monitor.h"
#include "machines/cable/stack.h"
#include "machines/cable/unchecked.h"
#include "machines/cable/wide.h"
#include "program/effects.h"
#include "program/opcode.h"
#include "program/word.h"
#include <string.h>

enum { CACHED_WORDS = 16, PAGES = DATA_BYTES / 4 / CACHED_WORDS, POPPED_IN_A_LINE = 128 };

struct CoreHalt {
  Halt halt; // first, so that a Halt * is a CoreHalt *
  Channel *channel;
  const Program *program;
  const Rom *rom;
  WideLayout wide;
  uint32_t *site_of;   // for each stop's instruction, the address after its gate
  bool *is_breakpoint; // likewise, with pages
  int breakpoints_at[BREAKPOINT_BITS];
  SiteRange sites; // at which it was last told to pause
  uint32_t stop_word, break_word;
  uint32_t words[DATA_BYTES / 4]; // from `stack_top` on they are the stack's
  size_t stack_top;               // in bytes, as of the last halt
  bool has_other_stack;           // the last halt was a handler's

  // Of the present halt
  const Ending *ending;
  Outcome *outcome;
  RegisterFile registers; // the halted activity's, while another is looked at
  Ending other_ending;    // and these two are the other's
  Outcome other_outcome;
  TaggedWord *pages[PAGES]; // of the data, as far as they have been read
  Stack stack;
  Chain chain;
};

static Cell cell_of(const CoreHalt *core, TaggedWord word) {
  word = tagged_word_complete(core->rom, word);
  bool is_code = word.pointer.kind == POINTER_CODE;
  return (Cell){word.tag == UNKNOWN_TAG ? UNKNOWN_BITS : MIN(word.tag, 32), word.value,
                word.pointer, rom_data_address(core->rom, word.value),
                .instruction =
                    is_code ? rom_origin(core->rom, word.pointer.index) : NO_INSTRUCTION};
}

static TaggedWord data_word(CoreHalt *core, uint32_t index) {
  TaggedWord **page = &core->pages[index / CACHED_WORDS];
  if (!*page)
    monitor_peek(core->channel, (int)(index - index % CACHED_WORDS),
                 *page = g_new0(TaggedWord, CACHED_WORDS), CACHED_WORDS);
  return (*page)[index % CACHED_WORDS];
}

// A pointer there leads to code, to another constant, or to what the program started with.
static TaggedWord constant_word(const Rom *rom, uint32_t place) {
  uint32_t value;
  memcpy(&value, rom->flash->data + place, sizeof value);
  value = GUINT32_FROM_LE(value);
  if (!(rom->flash_marks->data[place / 32] >> place / 4 % 8 & 1))
    return (TaggedWord){32, .value = value};
  Descriptor descriptor = rom_descriptor(rom, value);
  return (TaggedWord){POINTER_TAG, value,
                      described_pointer(value, descriptor.attributes, descriptor.bounds)};
}

static bool read_word(Halt *halt, Cell pointer, Cell *word) {
  CoreHalt *core = (CoreHalt *)halt;
  const Constant *constant = rom_constant(core->rom, pointer.address);
  if (constant && pointer.address - constant->start < constant->size) {
    *word =
        cell_of(core, constant_word(core->rom,
                                    constant->place + (pointer.address - constant->start) / 4 * 4));
    return true;
  }
  uint32_t offset = pointer.address - DATA_BASE;
  if (offset < DATA_BYTES)
    *word = cell_of(core, data_word(core, offset / 4));
  return offset < DATA_BYTES;
}

// An element that was never written holds a mark, which in a whole word is a pointer.
static bool read_element(Halt *halt, Cell pointer, int64_t offset, Cell *element) {
  int type = pointer.pointer.type, bytes = 1 << scale_of_code(code_of_type(type));
  pointer = cell_advance(pointer, offset * bytes);
  if (!read_word(halt, pointer, element))
    return false;
  if (!type_is_integer(type))
    return true;
  int spare = 32 - 8 * bytes;
  uint32_t bits = element->value >> pointer.address % 4 * 8 & UINT32_MAX >> spare;
  bool is_mark = bytes == 4 ? element->pointer.kind : bits == (bytes == 1 ? BYTE_MARK : HALF_MARK);
  *element =
      (Cell){is_mark ? 0 : 32,
             .value = type_is_signed(type) ? (uint32_t)((int32_t)(bits << spare) >> spare) : bits};
  return true;
}

// A label's pointer has only its address until now, and that to a frame never has more.
static bool name_pointer(const CoreHalt *core, Cell *cell) {
  if (cell->pointer.kind != POINTER_DATA || cell->value != cell->address)
    return true;
  uint32_t start = cell->instruction < 0
                       ? 0
                       : contexts_read_pointer(core->channel, core->program, core->rom,
                                               core->halt.outcome, cell->instruction);
  cell->value |= start - GET(OSE_PTR_ADDRESS, start);
  return start;
}

static int tag_of(Cell cell) {
  return cell.pointer.kind ? (int)POINTER_TAG : cell.bit == UNKNOWN_BITS ? UNKNOWN_TAG : cell.bit;
}

static bool write_word(Halt *halt, Cell pointer, Cell word) {
  CoreHalt *core = (CoreHalt *)halt;
  uint32_t index = (pointer.address - DATA_BASE) / 4;
  if (index >= DATA_BYTES / 4 || !name_pointer(core, &word))
    return false;
  monitor_poke(core->channel, (int)index, word.value, word.pointer.kind ? POINTER_TAG : 32);
  core->words[index] = word.value;
  g_clear_pointer(&core->pages[index / CACHED_WORDS], g_free);
  return true;
}

static bool write_element(Halt *halt, Cell pointer, int64_t offset, Cell element) {
  int bytes = 1 << scale_of_code(code_of_type(pointer.pointer.type));
  pointer = cell_advance(pointer, offset * bytes);
  Cell word;
  if (bytes == 4 || !read_word(halt, pointer, &word))
    return write_word(halt, pointer, element);
  uint32_t shift = pointer.address % 4 * 8, mask = ((1U << 8 * bytes) - 1) << shift;
  return write_word(halt, pointer,
                    (Cell){.value = (word.value & ~mask) | (element.value << shift & mask)});
}

static bool write_real(CoreHalt *core, int number, RealState real) {
  if (!(core->rom->floats >> number & 1))
    return false;
  uint64_t bits = real_to_bits(real.bit == 32 ? REAL_SINGLE : REAL_DOUBLE, real.value);
  uint32_t words[FLOAT_BYTES / 4] = {(uint32_t)bits, bits >> 32, real.bit / 32};
  uint32_t at = data_word(core, AT_REGISTERS / 4).value +
                FLOAT_BYTES * __builtin_popcountll(core->rom->floats & first_registers(number));
  for (uint32_t i = 0; i < G_N_ELEMENTS(words); i++)
    write_word(&core->halt, (Cell){.address = DATA_BASE + at + 4 * i}, (Cell){.value = words[i]});
  core->halt.registers.reals[number] = core->outcome->reals[number] = real;
  return true;
}

static bool write_register(Halt *halt, int bank, int number, Cell cell, RealState real) {
  CoreHalt *core = (CoreHalt *)halt;
  if (bank == 'F')
    return write_real(core, number, real);
  if ((bank == 'R' && core->rom->borrowed >> number & 1) || !name_pointer(core, &cell))
    return false;
  int row = bank == 'R' ? row_of_r(number) : ROW(OSE_BANK_P, number);
  monitor_poke(core->channel, PEEK_ROWS + (row ^ PRIVILEGED_FLIP), cell.value, tag_of(cell));
  (bank == 'R' ? halt->registers.integers : halt->registers.pointers)[number] = cell;
  if (bank == 'R')
    core->outcome->integers[number] = (IntegerState){(int32_t)cell.value, MIN(tag_of(cell), 32)};
  else
    core->outcome->pointers[number] = cell.pointer;
  return true;
}

// The cell's `instruction` is the label, for name_pointer().
static Cell label_pointer(Halt *halt, int label) {
  const CoreHalt *core = (CoreHalt *)halt;
  int at = MAX(core->program->data_at[label], core->program->object_at[label]);
  uint32_t address = core->rom->label_address[label];
  if (at >= 0 && rom_constant(core->rom, address))
    return cell_of(core, (TaggedWord){POINTER_TAG, address, {.kind = POINTER_DATA}});
  uint32_t offset =
      at < 0 ? 0
             : contexts_find_object(core->channel, core->program, core->rom, halt->outcome, label);
  if (!offset)
    return (Cell){0};
  const Instruction *in = program_at(core->program, at);
  int64_t count = in->op == OP_DATA ? in->items->len : (guint)in->constant;
  Cell pointer = cell_of(
      core, (TaggedWord){POINTER_TAG, DATA_BASE + offset, {POINTER_DATA, in->type, 0, count}});
  pointer.instruction = label;
  return pointer;
}

static void restore_narrow(CoreHalt *core, const Push *frame, size_t at, RegisterFile *registers) {
  for (int number = 0; number < REGISTER_COUNT; number++) {
    if (frame->pointers >> number & 1)
      registers->pointers[number] =
          cell_of(core, data_word(core, at + frame_slot(frame, number, true)));
    if (!(frame->integers >> number & 1))
      continue;
    TaggedWord word = data_word(core, at + frame_slot(frame, number, false));
    if (frame->with_tags >> number & 1)
      word.tag = ((const uint8_t *)(core->words + at))[frame_tag_slot(frame, number)];
    registers->integers[number] = cell_of(core, word);
  }
}

// They end the frame's narrow part.
static uint64_t restore_reals(const CoreHalt *core, const Push *frame, size_t at,
                              RegisterFile *registers) {
  uint64_t saved = core->rom->floats & first_registers(frame->floats);
  at += (frame->narrow_bytes - FLOAT_BYTES * __builtin_popcountll(saved)) / 4;
  for (int number = 0; number < REGISTER_COUNT; number++)
    if (saved >> number & 1) {
      registers->reals[number] = real_of_words(core->words + at);
      at += FLOAT_BYTES / 4;
    }
  return saved;
}

// translate/wide/stack.c lays these out.
static uint64_t restore_wide(const CoreHalt *core, const Push *frame, size_t at,
                             RegisterFile *registers) {
  const Instruction *enter = program_at(core->program, frame->instruction);
  const int32_t *words = (const int32_t *)core->words + at + frame->narrow_bytes / 4;
  uint64_t saved = core->wide.wide & first_registers(enter->frame.integers);
  for (int number = 0; number < REGISTER_COUNT; number++) {
    if (!(saved >> number & 1))
      continue;
    bool is_pair = core->wide.pairs >> number & 1;
    int kept = MIN(core->wide.widest[number], enter->bit);
    int64_t bit = is_pair ? (int64_t)words[1] + words[3] : words[1] ? words[1] : words[0];
    registers->integers[number] = (Cell){bit < 0 || bit > kept ? 0 : (int)bit, .value = words[0]};
    if (bit > 32 && bit <= kept)
      memcpy(registers->digits[number], is_pair ? (const int32_t[]){words[0], words[2]} : words + 2,
             digits_for((int)bit) * sizeof *words);
    words += 2 + (is_pair ? 2 : enter->bit > 32 ? digits_for(kept) : 0);
  }
  return saved;
}

static SavedEntry restore(Halt *halt, int index, RegisterFile *registers) {
  CoreHalt *core = (CoreHalt *)halt;
  const StackEntry *entry = &g_array_index(core->stack.entries, StackEntry, index);
  const Push *push = entry->push;
  size_t at = core->stack_top / 4 + entry->at;
  SavedEntry saved = {push->is_frame, push->bytes, .address = DATA_BASE + 4 * at};
  if (!push->is_frame) {
    saved.pushed = cell_of(core, data_word(core, at + 1));
    return saved;
  }
  restore_narrow(core, push, at, registers);
  saved.pointers = push->pointers;
  saved.reals = restore_reals(core, push, at, registers);
  saved.integers = push->integers | restore_wide(core, push, at, registers);
  return saved;
}

// The board pauses at each stop whose site has the same low bits as a breakpoint's.
static void set_paged_breakpoint(CoreHalt *core, int stop, bool is_set) {
  uint32_t bit = core->site_of[stop] % BREAKPOINT_BITS, first = bit / 32 * 32;
  core->breakpoints_at[bit] += (int)is_set - core->is_breakpoint[stop];
  core->is_breakpoint[stop] = is_set;
  CodePatch patch = {CODE_WORDS + first / 8, 0};
  for (bit = 0; bit < 32; bit++)
    patch.word |= (uint32_t)(core->breakpoints_at[first + bit] > 0) << bit;
  monitor_patch(core->channel, &patch, 1);
}

static void set_breakpoint(Halt *halt, int stop, bool is_set) {
  CoreHalt *core = (CoreHalt *)halt;
  if (core->rom->frames) {
    set_paged_breakpoint(core, stop, is_set);
    return;
  }
  CodePatch patch = {core->site_of[stop] - 1, is_set ? core->break_word : core->stop_word};
  monitor_patch(core->channel, &patch, 1);
}

static void set_mode(Halt *halt, bool is_fast) {
  const CoreHalt *core = (CoreHalt *)halt;
  g_autoptr(GArray) patches = unchecked_patches(core->program, core->rom, is_fast);
  monitor_patch(core->channel, (const CodePatch *)patches->data, patches->len);
  uint64_t widened = 0; // a register that is ever wide must have a real tag
  for (int number = 0; number < REGISTER_COUNT; number++) {
    Cell *cell = &halt->registers.integers[number];
    if (cell->pointer.kind || cell->bit > 32 || core->wide.pairs >> number & 1)
      continue;
    cell->bit = core->wide.wide >> number & 1 ? 32 : UNKNOWN_BITS;
    widened |= (uint64_t)(cell->bit == 32) << number;
  }
  monitor_retag(core->channel, UNKNOWN_TAG, core->wide.wide);
  if (widened)
    monitor_retag(core->channel, 32, ~widened);
}

static bool is_lost(const Halt *halt) {
  return ((const CoreHalt *)halt)->channel->error;
}

// A stop's gate is the last of its words.
static void find_sites(CoreHalt *core) {
  const Rom *rom = core->rom;
  for (uint32_t address = rom->code_start; address < LOADER_WORDS + rom->code->len; address++) {
    int origin = rom_origin(rom, address);
    Role role = origin >= 0 ? program_at(core->program, origin)->role : ROLE_PLAIN;
    if (role < ROLE_STOP || rom_origin(rom, address + 1) == origin)
      continue;
    core->site_of[origin] = address + 1;
    *(role == ROLE_STOP ? &core->stop_word : &core->break_word) =
        g_array_index(rom->code, uint32_t, address - LOADER_WORDS);
  }
}

// Between two stops the program may pop a little, and push something else in its place.
static size_t bytes_between_stops(const Rom *rom) {
  int largest = 0;
  for (guint i = 0; i < rom->pushes->len; i++)
    largest = MAX(largest, g_array_index(rom->pushes, Push, i).bytes);
  return largest ? largest + POPPED_IN_A_LINE : 0;
}

// What lies beyond the highest top since the last halt has not changed, unless there are other
// stacks.
static void read_stack(CoreHalt *core, const Ending *ending, const Outcome *outcome, Chain chain) {
  stack_clear(&core->stack);
  chain_clear(&core->chain);
  core->chain = chain;
  core->halt.outcome = outcome;
  size_t highest = MAX(MAX(core->stack_top, ending->stack_top), ending->highest_top);
  size_t first = ending->stack_top / 4, end = core->chain.end / 4;
  if (outcome->status != STATUS_TRAP && !core->rom->has_contexts && !core->has_other_stack &&
      !outcome->is_in_handler)
    end = MIN(end, (highest + bytes_between_stops(core->rom)) / 4);
  core->has_other_stack = core->outcome->is_in_handler;
  g_autofree TaggedWord *words = g_new(TaggedWord, end - first);
  if (end > first)
    monitor_peek(core->channel, (int)first, words, end - first);
  for (size_t i = first; i < end; i++)
    core->words[i] = words[i - first].value;
  core->stack_top = ending->stack_top;
  core->stack = stack_read(core->program, core->rom, core->words + first,
                           core->chain.end / 4 - first, outcome);
  chain_show(&core->chain, &core->stack.view);
  core->halt.stack = core->stack.view;
  core->halt.frame_base =
      cell_of(core, (TaggedWord){POINTER_TAG, DATA_BASE + core->stack_top, {.kind = POINTER_DATA}});
}

// The outcome knows better where the translator has borrowed or moved a register.
static void take_registers(CoreHalt *core, const Ending *ending, const Outcome *outcome) {
  RegisterFile *registers = &core->halt.registers;
  for (int number = 0; number < REGISTER_COUNT; number++) {
    bool is_moved = number >= FIRST_TEMPORARY && number != R3F;
    Cell cell = cell_of(core, ending->rows[ROW(is_moved ? OSE_BANK_EXTRA : OSE_BANK_R, number)]);
    cell.value = outcome->integers[number].value;
    if (cell.bit != UNKNOWN_BITS && !cell.pointer.kind)
      cell.bit = outcome->integers[number].bit;
    registers->integers[number] = cell;
    registers->pointers[number] = cell_of(core, ending->rows[ROW(OSE_BANK_P, number)]);
  }
  memcpy(registers->reals, outcome->reals, sizeof registers->reals);
  memcpy(registers->digits, outcome->digits, sizeof registers->digits);
}

// A call takes a word to lower the frame base, and one to raise it again.
static bool is_amid_call(const CoreHalt *core, const Ending *ending, const Outcome *outcome) {
  return is_word_call(program_at(core->program, outcome->instruction)->op) &&
         rom_origin(core->rom, ending->site) == outcome->instruction &&
         rom_origin(core->rom, ending->site - 1) == outcome->instruction;
}

static bool look_at(Halt *halt, int activity) {
  CoreHalt *core = (CoreHalt *)halt;
  if (halt->outcome == core->outcome)
    core->registers = halt->registers;
  if (activity == outcome_activity(core->outcome)) {
    read_stack(core, core->ending, core->outcome,
               chain_read(core->channel, core->rom, core->ending->stack_top, core->outcome));
    halt->registers = core->registers;
    return true;
  }
  g_autofree Outcome *outcome = g_new(Outcome, 1);
  Ending *ending = &core->other_ending;
  Chain chain =
      contexts_read_thread(core->channel, core->rom, activity, core->outcome, ending, outcome);
  if (outcome->instruction < 0) {
    chain_clear(&chain);
    return false;
  }
  core->other_outcome = *outcome;
  read_stack(core, ending, &core->other_outcome, chain);
  take_registers(core, ending, outcome);
  halt->stack.has_moved_base = is_amid_call(core, ending, outcome);
  return true;
}

static GArray *list_threads(Halt *halt) {
  return contexts_list_threads(((CoreHalt *)halt)->channel, halt->rom);
}

CoreHalt *core_halt_new(Channel *channel, const Program *program, const Rom *rom) {
  CoreHalt *core = g_new(CoreHalt, 1);
  *core = (CoreHalt){{read_word, read_element, write_word, write_element, write_register,
                      list_threads, look_at, label_pointer, restore, set_breakpoint,
                      rom->frames ? NULL : set_mode, is_lost, .rom = rom},
                     channel,
                     program,
                     rom,
                     wide_layout(program),
                     g_new0(uint32_t, program_length(program)),
                     g_new0(bool, program_length(program)),
                     .stack_top = DATA_BYTES};
  find_sites(core);
  return core;
}

void core_halt_free(CoreHalt *core) {
  g_free(core->site_of);
  g_free(core->is_breakpoint);
  g_free(core);
}

// Deeper calls of a recursion return to the same place, but with more on the stack.
static uint32_t stack_top_of_caller(const CoreHalt *core, StepRange range) {
  if (range.is_in_c)
    return core->stack_top + 4 * range.depth;
  const GArray *entries = core->stack.entries;
  if (!range.depth || range.depth > entries->len)
    return core->stack_top;
  const StackEntry *last = &g_array_index(entries, StackEntry, range.depth - 1);
  return core->stack_top + 4 * last->at + last->push->bytes;
}

static SiteRange sites_of(const CoreHalt *core, StepRange range) {
  uint32_t first = core->site_of[range.first], after = core->site_of[range.last] + 1;
  bool in_handler = core->halt.outcome->is_in_handler;
  switch (range.until) {
  case UNTIL_ANY_STOP: return (SiteRange){0, UINT32_MAX, 0, in_handler};
  case UNTIL_OUTSIDE: return (SiteRange){after, first - after, 0, in_handler};
  case UNTIL_RETURN: return (SiteRange){first, 1, stack_top_of_caller(core, range), in_handler};
  case UNTIL_AS_BEFORE: return core->sites;
  default: return (SiteRange){0};
  }
}

bool core_halt_report(CoreHalt *core, HaltHandler *handler, const Ending *ending,
                      Outcome *outcome) {
  core->ending = ending;
  core->outcome = outcome;
  read_stack(core, ending, outcome,
             chain_read(core->channel, core->rom, ending->stack_top, outcome));
  take_registers(core, ending, outcome);
  bool has_trapped = outcome->status == STATUS_TRAP;
  if (has_trapped)
    backtrace_find_callers(core->program, &core->stack.view, outcome);
  StepRange range = {0};
  bool goes_on =
      !core->channel->error && handler->on_halt(handler, &core->halt, &range) && !has_trapped;
  if (goes_on)
    monitor_resume(core->channel, core->sites = sites_of(core, range));
  for (int i = 0; i < PAGES; i++)
    g_clear_pointer(&core->pages[i], g_free);
  stack_clear(&core->stack);
  chain_clear(&core->chain);
  return goes_on;
}
