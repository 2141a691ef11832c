#include "tests/hostile/shadow.h"

enum { VECTOR_WORDS = 4 };

static void decode(Native *code, const GArray *words, int first) {
  for (guint i = 0; i < words->len; i++)
    if (!native_decode(g_array_index(words, uint32_t, i), &code[first + i]))
      g_error("the word at 0x%04X has no name", first + i);
}

void shadow_decode(Native code[CODE_WORDS], const Rom *rom) {
  g_autoptr(GArray) loader = translate_loader();
  decode(code, loader, 0);
  decode(code, rom->code, LOADER_WORDS);
}

Shade shadow_operand(const Shadow *s, int row) {
  return s->rows[s->is_in_second_file][row ^ (s->is_privileged ? PRIVILEGED_FLIP : 0)];
}

// A vector's first word needs privilege, so a jump there retires nothing.
bool shadow_begin_word(Shadow *s, const Retirement *word) {
  bool is_interrupt = word->address >= OSE_FIRST_HANDLER &&
                      word->address < OSE_FIRST_HANDLER_GATE && word->address % VECTOR_WORDS == 0;
  s->is_in_second_file |= is_interrupt;
  s->is_privileged |=
      is_interrupt || word->address == OSE_VECTOR_RESET || word->address == OSE_VECTOR_FAULT;
  return is_interrupt;
}

static bool reads_secret(const Shadow *s, Native word) {
  for (const Slot *const *slot = native_forms[word.op].slots; *slot; slot++)
    if ((*slot)->kind == SLOT_ROW && (*slot)->member != offsetof(Native, dest) &&
        shadow_operand(s, *native_member(&word, *slot)).secret_bytes)
      return true;
  return false;
}

// The log2 of the bytes that a load or a store moves.
static int size_of(Native word) {
  switch (word.op) {
  case N_LBU ... N_LW: return (int)(word.op - N_LBU) / 2;
  case N_LBU_AT ... N_LW_AT: return (int)(word.op - N_LBU_AT) / 2;
  case N_SB ... N_SW: return (int)(word.op - N_SB);
  default: return MIN(GET(OSE_ACCESS_SIZE, word.detail), 2);
  }
}

static void access_memory(Shadow *s, Native word, Shade *loaded) {
  uint32_t base = shadow_operand(s, word.a).value, offset = word.imm;
  if (GET(OSE_PTR_GENERATION, base) == DEVICE_GENERATION)
    return;
  if (native_takes_index(word.op))
    offset = shadow_operand(s, word.b).value
             << (word.op == N_TYPED_LOAD_AT ? size_of(word) : MIN(word.detail, 2));
  uint32_t address = GET(OSE_PTR_ADDRESS, base) + offset;
  int bytes = 1 << size_of(word), lanes = ((1 << bytes) - 1) << address % 4;
  Shade *place = &s->memory[shadow_index(address)];
  if (native_loads(word.op)) {
    loaded->secret_bytes = place->secret_bytes & lanes ? ALL_BYTES : 0;
    return;
  }
  Shade stored = shadow_operand(s, word.b);
  place->secret_bytes = (place->secret_bytes & ~lanes) | (stored.secret_bytes & lanes);
  place->is_pointer = stored.is_pointer && bytes == 4;
  uint32_t shift = address % 4 * 8, mask = UINT32_MAX >> (32 - 8 * bytes) << shift;
  place->value = (place->value & ~mask) | (stored.value << shift & mask);
}

static void set_descriptor(Shadow *s, uint32_t attributes, uint32_t bounds) {
  s->descriptors[GET(OSE_PTR_DESCRIPTOR, attributes)] =
      (Extent){shadow_name(attributes), ADDRESS_SPACE - 4 * GET(OSE_DESCRIPTOR_MINUS_BASE, bounds),
               ADDRESS_SPACE - GET(OSE_DESCRIPTOR_MINUS_END, bounds)};
}

static bool gives_secret(const Shadow *s, Native word) {
  switch (word.op) {
  case N_HIGH:
  case N_GET_HIGH: return s->is_high_secret;
  case N_QUOTIENT:
  case N_REMAINDER: return s->is_divider_secret;
  default: return reads_secret(s, word);
  }
}

void shadow_end_word(Shadow *s, const Retirement *word) {
  Native native = s->code[word->address];
  Shade result = {word->value, GET(OSE_TAG_POINTER, word->tag), 0};
  if (native_loads(native.op) || native_stores(native.op))
    access_memory(s, native, &result);
  else if (gives_secret(s, native))
    result.secret_bytes = ALL_BYTES;

  switch (native.op) {
  case N_MUL:
  case N_MULI_CHECKED: s->is_high_secret = result.secret_bytes; break;
  case N_DIVIDE: s->is_divider_secret = result.secret_bytes; break;
  case N_SET_DESCRIPTOR:
    set_descriptor(s, shadow_operand(s, native.a).value, shadow_operand(s, native.b).value);
    break;
  default: break;
  }
  if (word->writes)
    s->rows[s->is_in_second_file][word->row] = result;
  s->is_in_second_file ^= native.op == N_SWITCH || native.op == N_SWITCH_AND_LEAVE;
  s->is_privileged |= native.op == N_GATE;
  s->is_privileged &= native.op != N_LEAVE && native.op != N_SWITCH_AND_LEAVE;
}
