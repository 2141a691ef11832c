#include "back/native/word.h"

#include <string.h>

static uint32_t ones(int high, int low) {
  return (2U << (high - low)) - 1;
}

static uint32_t place(const Slot *slot, uint32_t value) {
  uint32_t bits = (value & ones(slot->high, slot->low)) << slot->low;
  uint32_t rest = value >> (slot->high - slot->low + 1);
  if (slot->has_upper)
    bits |= (rest & ones(slot->upper_high, slot->upper_low)) << slot->upper_low;
  return bits;
}

static int32_t extract(const Slot *slot, uint32_t word) {
  if (slot->is_signed)
    return (int32_t)(word << (31 - slot->high)) >> (31 - slot->high + slot->low);
  uint32_t rest =
      slot->has_upper ? word >> slot->upper_low & ones(slot->upper_high, slot->upper_low) : 0;
  return (int32_t)(rest << (slot->high - slot->low + 1) |
                   (word >> slot->low & ones(slot->high, slot->low)));
}

uint32_t native_encode(Native native) {
  const NativeForm *form = &native_forms[native.op];
  uint32_t word = form->pattern;
  for (const Slot *const *slot = form->slots; *slot; slot++)
    word |= place(*slot, *native_member(&native, *slot));
  return word;
}

static bool decode_as(NativeOp op, uint32_t word, Native *native) {
  const NativeForm *form = &native_forms[op];
  *native = (Native){.op = op};
  for (const Slot *const *slot = form->slots; *slot; slot++)
    *native_member(native, *slot) = extract(*slot, word);
  int bank = GET(OSE_BANK, word);
  Banks banks = bank == OSE_BANK_P || bank == OSE_BANK_EXTRA ? TYPED_BANK : RAW_BANK;
  return native_encode(*native) == word && (form->banks == ANY_BANK || form->banks == banks);
}

bool native_fits(Native native) {
  Native again;
  return decode_as(native.op, native_encode(native), &again) &&
         !memcmp(&native, &again, sizeof native);
}

bool native_decode(uint32_t word, Native *native) {
  for (NativeOp op = 0; op < NATIVE_OP_COUNT; op++)
    if (decode_as(op, word, native))
      return true;
  return false;
}

// NOLINTBEGIN(bugprone-branch-clone): latencies that are equal need not stay so
int native_latency(Native word) {
  bool is_signed_and_narrow =
      GET(OSE_ACCESS_SIGNED, word.detail) && GET(OSE_ACCESS_SIZE, word.detail) < 2;
  switch (word.op) {
  case N_MUL:
  case N_MULI_CHECKED: return OSE_LATENCY_MULTIPLY;
  case N_SLL ... N_ROR:
  case N_SLLI ... N_SEXTH: return OSE_LATENCY_SHIFT;
  case N_SEQ ... N_SGEU: return word.detail ? OSE_LATENCY_MASK : OSE_LATENCY_SET;
  case N_LB:
  case N_LH:
  case N_LB_AT:
  case N_LH_AT: return OSE_LATENCY_SIGNED_LOAD;
  case N_TYPED_LOAD:
  case N_TYPED_LOAD_AT: return is_signed_and_narrow ? OSE_LATENCY_SIGNED_LOAD : OSE_LATENCY_LOAD;
  case N_INDEX:
  case N_TYPED_INDEX: return OSE_LATENCY_INDEX;
  case N_SET_TAG: return OSE_LATENCY_SET_TAG;
  default:
    return native_loads(word.op) ? OSE_LATENCY_LOAD
           : word.op >= N_HIGH   ? OSE_LATENCY_READ
                                 : OSE_LATENCY_ADD;
  }
}
// NOLINTEND(bugprone-branch-clone)

int native_constant(int dest, int32_t value, Native words[2]) {
  words[0] = (Native){N_LI, .dest = dest, .imm = value, .detail = 32};
  int32_t low = extract(native_forms[N_LI].slots[1], value);
  if (low == value)
    return 1;
  words[0] = (Native){N_LUI, .dest = dest,
                      .imm = (int32_t)((uint32_t)(value ^ low) >> FIELD_BITS(OSE_IMM))};
  words[1] = (Native){N_XORI, .dest = dest, .a = dest, .imm = low};
  return low ? 2 : 1;
}

void native_print_row(GString *out, int row) {
  g_string_append_printf(out, "%c%02X", native_banks[row >> 6], row & 63);
}

static void print_checks(GString *out, int checks) {
  int width = GET(OSE_WIDTH, checks);
  g_string_append_printf(
      out, "%d%s%s%s", width ? width : 32, GET(OSE_CHECK_TAGS, checks) ? "|TAGS" : "",
      GET(OSE_CHECK_RANGE, checks) ? "|RANGE" : "", GET(OSE_PROBE, checks) ? "|PROBE" : "");
}

static void print_detail(GString *out, Native native) {
  if (native.op <= N_XOR)
    print_checks(out, native.detail);
  else if (native.op >= N_BEQ && native.op <= N_BEVEN)
    g_string_append(out, "LIKELY");
  else if (native_forms[native.op].banks == TYPED_BANK)
    g_string_append_printf(out, "TYPE(%d)%s", GET(OSE_ACCESS_TYPE, native.detail),
                           GET(OSE_ACCESS_QUIET, native.detail) ? "|QUIET" : "");
  else
    g_string_append_printf(out, "%d", native.detail);
}

void native_print(GString *out, uint32_t word, bool privileged) {
  Native native;
  if (!native_decode(word, &native)) {
    g_string_append_printf(out, "word 0x%08X", word);
    return;
  }
  const NativeForm *form = &native_forms[native.op];
  g_string_append(out, form->name);
  for (const Slot *const *slot = form->slots; *slot; slot++) {
    int32_t value = *native_member(&native, *slot);
    if ((*slot)->kind == SLOT_DETAIL && !value && native.op != N_LI && form->banks != TYPED_BANK)
      break;
    g_string_append(out, slot == form->slots ? " " : ", ");
    switch ((*slot)->kind) {
    case SLOT_ROW: native_print_row(out, value ^ (privileged ? PRIVILEGED_FLIP : 0)); break;
    case SLOT_NUMBER: g_string_append_printf(out, "%d", value); break;
    case SLOT_ADDRESS: g_string_append_printf(out, "0x%04X", value); break;
    case SLOT_DETAIL: print_detail(out, native); break;
    }
  }
}
