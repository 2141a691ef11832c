#include "machines/cable/ending.h"

#include "back/native/rows.h"
#include "back/translate/types.h"
#include "machines/cable/wide.h"

static Trap trap_of(int number) {
#define TRAP_OF_CORE(name) [OSE_TRAP_##name] = TRAP_##name,
  static const Trap traps[UINT8_MAX + 1] = {TRAPS(TRAP_OF_CORE)};
  return traps[number];
}

PointerState described_pointer(uint32_t pointer, uint32_t attributes, uint32_t bounds) {
  int code = GET(OSE_DESCRIPTOR_TYPE, attributes), size = 1 << scale_of_code(code);
  if (GET(OSE_PTR_GENERATION, pointer ^ attributes))
    return (PointerState){.kind = POINTER_DEAD};
  if (code == OSE_TYPE_CODE)
    return (PointerState){.kind = POINTER_CODE, .index = GET(OSE_PTR_ADDRESS, pointer)};
  if (code == CODE_OF_FAR_CODE)
    return (PointerState){.kind = POINTER_CODE, .index = pointer};
  int64_t base = GET(OSE_PTR_ADDRESS, -GET(OSE_DESCRIPTOR_MINUS_BASE, bounds) * 4);
  int64_t bytes = GET(OSE_PTR_ADDRESS, -bounds - base), address = GET(OSE_PTR_ADDRESS, pointer);
  if (base + bytes > ADDRESS_SPACE) { // a part of the flash has its base and its end exchanged
    base += bytes - ADDRESS_SPACE;
    bytes = ADDRESS_SPACE - bytes;
  }
  return (PointerState){POINTER_DATA, type_of_code(code), (address - base) / size, bytes / size};
}

static PointerState read_descriptor(Channel *channel, uint32_t pointer) {
  uint32_t attributes = channel_word(channel);
  return described_pointer(pointer, attributes, channel_word(channel));
}

TaggedWord tagged_word_read(Channel *channel) {
  TaggedWord word = {.tag = channel_byte(channel)};
  word.value = channel_word(channel);
  if (word.tag >= (int)POINTER_TAG)
    word.pointer = read_descriptor(channel, word.value);
  return word;
}

// The core has no bounds for one.
static PointerState constant_state(const Constant *constant, uint32_t pointer) {
  return (PointerState){POINTER_DATA, type_of_code(OSE_TYPE_RAW),
                        (int32_t)(pointer - constant->start), constant->size};
}

TaggedWord tagged_word_complete(const Rom *rom, TaggedWord word) {
  const Constant *constant = word.pointer.kind ? rom_constant(rom, word.value) : NULL;
  if (constant)
    word.pointer = constant_state(constant, word.value);
  return word;
}

static Likeness read_likeness(Channel *channel, const Program *program, const Rom *rom,
                              uint32_t bits) {
  Likeness likeness = {read_descriptor(channel, bits), -1};
  const Constant *constant = rom_constant(rom, bits);
  if (constant)
    likeness.pointer = constant_state(constant, bits);
  if (GET(OSE_PTR_DESCRIPTOR, bits) < FIRST_DATA_DESCRIPTOR)
    return (Likeness){0};
  for (int label = 0; label < program->label_count; label++)
    if (program->object_at[label] >= 0 &&
        (uint32_t)rom->label_address[label] ==
            rom_data_address(rom, bits) - (uint32_t)likeness.pointer.index)
      likeness.label = label;
  return likeness;
}

// Returns the row as it is.
static IntegerState take_register(TaggedWord word, int row, Outcome *outcome) {
  int bank = row >> 6, number = row & 63;
  bool is_temporary = number >= FIRST_TEMPORARY && number != R3F;
  int bit = MIN(GET(OSE_TAG_WIDTH, word.tag), 32);
  if (bank == OSE_BANK_P)
    outcome->pointers[number] = word.pointer;
  else if (is_temporary == (bank == OSE_BANK_EXTRA))
    outcome->integers[number] = (IntegerState){bit ? (int32_t)word.value : 0, bit};
  return (IntegerState){(int32_t)word.value, bit};
}

// Whether the run ended while the support library had this row. The X bank is reported first.
static bool is_saved(const Ending *ending, const Rom *rom, int row) {
  return row < REGISTER_COUNT && rom->saved >> row & 1 &&
         ending->rows[ROW(OSE_BANK_EXTRA, BORROWING_REGISTER)].value;
}

// A program may have moved its stack anywhere.
static uint32_t offset_of_stack(uint32_t pointer) {
  uint32_t offset = GET(OSE_PTR_ADDRESS, pointer) - DATA_BASE;
  return MIN(offset, DATA_BYTES) & ~3U;
}

static void read_stack(Channel *channel, const Program *program, Ending *ending) {
  uint32_t bytes = channel_word(channel);
  while (ending->stack_words < MIN(bytes, sizeof ending->stack) / 4)
    ending->stack[ending->stack_words++] = channel_word(channel);
  ending->stack_top = DATA_BYTES - MIN(bytes, DATA_BYTES);
  if (!program->has_stops)
    return;
  ending->highest_top = ending->stack[0] ? offset_of_stack(ending->stack[0]) : 0;
  ending->stack_top = offset_of_stack(ending->stack[1]);
  ending->stack_words = 0;
}

void ending_take_rows(const Ending *ending, Outcome *outcome) {
  for (int row = 0; row < PROGRAM_ROW_COUNT; row++)
    take_register(ending->rows[row], row, outcome);
}

Ending ending_read(Channel *channel, const Program *program, const Rom *rom, Outcome *outcome) {
  Ending ending = {.kind = channel_byte(channel)};
  ending.trap = trap_of(channel_byte(channel));
  outcome->is_in_handler = channel_byte(channel);
  ending.site = channel_word(channel);
  outcome->cycles = channel_word(channel);
  outcome->cycles |= (uint64_t)(channel_word(channel) & 0xFFFF) << 32;
  for (int frame = 0; rom->frames && frame < FRAME_COUNT; frame += 2) {
    uint32_t pages = channel_word(channel);
    rom->frames[frame] = pages;
    rom->frames[frame + 1] = pages >> 16;
  }
  IntegerState rows[UINT8_MAX + 1];
  for (int sent = program->has_wide || rom->floats ? FIRST_WIDE_ROW : FIRST_REPORTED_ROW;
       sent <= UINT8_MAX; sent++) {
    int row = sent ^ PRIVILEGED_FLIP;
    ending.rows[row] = tagged_word_complete(rom, tagged_word_read(channel));
    if (ending.kind == ENDING_TRAP && ending.trap == TRAP_TYP_MISMATCH &&
        ending.rows[row].tag < (int)POINTER_TAG) {
      Likeness likeness = read_likeness(channel, program, rom, ending.rows[row].value);
      if (row < REGISTER_COUNT)
        outcome->likenesses[row] = likeness;
    }
    if (is_saved(&ending, rom, row))
      ending.rows[row] = ending.rows[ROW(OSE_BANK_EXTRA, row)];
    rows[row] = take_register(ending.rows[row], row, outcome);
  }
  floats_read(channel, rom, outcome);
  if (program->has_wide)
    wide_read(channel, program, rows, outcome);
  read_stack(channel, program, &ending);
  for (int number = 0; number < REGISTER_COUNT; number++)
    if (rom->borrowed >> number & 1)
      outcome->integers[number] = (IntegerState){0, 32};
  outcome->has_registers = !channel->error;
  return ending;
}
