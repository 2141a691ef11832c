#include "back/translate/instructions/access.h"

#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "back/translate/types.h"
#include "back/translate/wide/gate.h"

// A pointer, plus a constant number of bytes or an index register.
typedef struct {
  int base;
  int32_t offset;
  int index; // a row, or -1
} Address;

static int access_of(const Instruction *in, bool is_quiet) {
  bool is_refused = in->type == TYPE_VPTR && in->op != OP_PADD; // LMEM and SMEM are for integers
  return (int)(PUT(OSE_ACCESS_TYPE, is_refused ? CODE_OF_NO_TYPE : code_of_type(in->type)) |
               PUT(OSE_ACCESS_QUIET, is_quiet));
}

static int scale_of(const Instruction *in) {
  return scale_of_code(code_of_type(in->type));
}

// An unknown type traps at the access, so any width will do for it.
static int bits_of(const Instruction *in) {
  return type_is_integer(in->type) ? type_bits(in->type) : 32;
}

static bool has_short_offset(const Translator *t, const Instruction *padd) {
  int32_t count = t->r3f_value;
  return is_constant(t, padd->a, padd->bit) && count == (int8_t)count &&
         native_fits(
             (Native){N_TYPED_LOAD, .a = row_of_p(0), .imm = count * (1 << scale_of(padd))}) &&
         count >> (padd->bit - 1) == count >> 31;
}

static Address address_of(Translator *t, const Instruction *padd) {
  Address address = {row_of_p(padd->pointer), 0, -1};
  if (has_short_offset(t, padd))
    address.offset = t->r3f_value * (1 << scale_of(padd));
  else if (padd->bit == 32)
    address.index = source(t, padd->a, T0);
  else
    address.index = widened_in_range(t, padd->a, padd->bit, T0);
  return address;
}

// Goes to `defined` unless T2, loaded quietly, is the mark of a never-written element.
static void branch_if_defined(Translator *t, const Instruction *in, Mark defined) {
  if (scale_of(in) == 2) {
    GEN(t, N_GET_TAG, T1, T2);
    gen_branch_on(t, OSE_COND_NE, T1, POINTER_TAG, T0, defined, LIKELY);
  } else {
    int mark = scale_of(in) ? HALF_MARK : BYTE_MARK;
    gen_branch_on(t, OSE_COND_NE, T2, type_is_signed(in->type) ? -mark : mark, T0, defined, LIKELY);
  }
}

static void load(Translator *t, const Instruction *in, Address from) {
  bool is_quiet = in->prefixes & PREFIX_1, wraps = in->prefixes & PREFIX_0;
  bool may_be_too_large = in->type == TYPE_UINT32 && !wraps;
  int bit = is_quiet ? MIN(in->bit, bits_of(in)) : in->bit;
  int value = bit == 32 && !is_quiet && !may_be_too_large ? result(in->dest) : T2;
  if (from.index < 0)
    GEN(t, N_TYPED_LOAD, value, from.base, .imm = from.offset, .detail = access_of(in, is_quiet));
  else
    GEN(t, N_TYPED_LOAD_AT, value, from.base, from.index, .detail = access_of(in, is_quiet));

  Mark done = new_mark(t);
  if (is_quiet) {
    Mark defined = new_mark(t);
    branch_if_defined(t, in, defined);
    gen_constant(t, result(in->dest), 0, 0);
    commit(t, in->dest);
    GEN(t, N_JUMP, .imm = done);
    place_mark(t, defined);
  }
  if (may_be_too_large)
    gen_trap_unless(t, OSE_COND_GE, value, 0, OSE_TRAP_BITS_RANGE_OVER);
  bool always_fits = bits_of(in) + !type_is_signed(in->type) <= bit;
  narrow(t, in->dest, value, bit, always_fits ? FITS : wraps ? CUT : MUST_FIT);
  place_mark(t, done);
}

// Any pointer marks a word.
static void gen_mark(Translator *t, const Instruction *in, int dest) {
  if (scale_of(in) == 2)
    gen_move(t, dest, row_of_p(in->pointer));
  else
    gen_constant(t, dest, scale_of(in) ? -HALF_MARK : BYTE_MARK, 32);
}

// A register cannot be "never written". Devices have the highest names, above a swept pointer's.
static void refuse_device(Translator *t, int base) {
  if (!t->has_devices)
    return;
  gen_move(t, T1, base);
  GEN(t, N_SRLI, T1, T1, .imm = OSE_ADDRESS_BITS);
  gen_trap_unless(t, OSE_COND_LTU, T1, (DEAD_POINTER >> OSE_ADDRESS_BITS) + 1, OSE_TRAP_BAD_ACCESS);
}

// Leaves 0 in T2 if the value is one of the type.
static void gen_excess(Translator *t, const Instruction *in, int value) {
  if (type_is_signed(in->type)) {
    gen_cut(t, T2, value, bits_of(in), true);
    GEN(t, N_XOR, T2, T2, value);
  } else {
    GEN(t, N_SRLI, T2, value, .imm = MIN(bits_of(in), 31));
  }
}

// The value's range is the last of the checks, so it comes after the store. The program ends there.
static void store(Translator *t, const Instruction *in, Address to) {
  int bits = bits_of(in), value = T1;
  bool is_signed = type_is_signed(in->type), holds_all = is_signed && bits == 32;
  if (in->prefixes & PREFIX_2) {
    refuse_device(t, to.base);
    gen_mark(t, in, T1);
  } else {
    value = operand(t, in->a, in->bit, T1);
    if (in->prefixes & PREFIX_0 && bits < 32) {
      gen_cut(t, T1, value, bits, is_signed);
      value = T1;
    } else if (in->prefixes & PREFIX_1 && !holds_all) {
      Mark fits = new_mark(t);
      gen_move(t, T1, value);
      gen_excess(t, in, value = T1);
      gen_branch_on(t, OSE_COND_EQ, T2, 0, T0, fits, LIKELY);
      gen_mark(t, in, T1);
      place_mark(t, fits);
    } else if (!in->prefixes && !is_signed && bits > 4) {
      gen_excess(t, in, value);
    }
  }
  Native word = {N_TYPED_STORE, .a = to.base, .b = value, .imm = to.offset,
                 .detail = access_of(in, false)};
  if (t->program->has_stops && !in->prefixes && bits < 32) // the debugger may take the check out
    gen_cut(t, word.b = T0, value, bits, is_signed);
  gen(t, word);
  if (in->prefixes || holds_all)
    return;
  if (is_signed)
    GEN(t, N_OR, T2, value, value, .detail = CHECKS(bits, RANGE));
  else if (bits > 4)
    gen_trap_unless(t, OSE_COND_EQ, T2, 0, OSE_TRAP_BITS_RANGE_OVER);
  else
    gen_trap_unless(t, OSE_COND_LTU, value, 1 << bits, OSE_TRAP_BITS_RANGE_OVER);
}

// The index of the access that can take in the PADD being translated, or -1. It must be all that
// uses the result, and have no check of its own that comes before the PADD's.
static int absorber(const Translator *t, const Instruction *padd) {
  int next = next_effective(t->program, t->at);
  if (padd->dest != P3F || padd->pointer == P3F || is_conditional(t->program, t->at) ||
      next == program_length(t->program) || t->facts.live[next + 1] & LIVE_P3F ||
      meets_wide(t, t->at) || meets_wide(t, next))
    return -1;
  const Instruction *in = program_at(t->program, next);
  bool can_store = in->op == OP_SMEM && !in->prefixes && has_short_offset(t, padd);
  return (in->op == OP_LMEM || can_store) && in->pointer == P3F && in->type == padd->type ? next
                                                                                          : -1;
}

int translate_access(Translator *t, const Instruction *in) {
  Address address = {row_of_p(in->pointer), 0, -1};
  if (in->op == OP_PADD) {
    int next = absorber(t, in);
    address = address_of(t, in);
    if (next < 0) {
      NativeOp op = address.index < 0 ? N_TYPED_ADVANCEI
                    : scale_of(in)    ? N_TYPED_INDEX
                                      : N_TYPED_ADVANCE;
      GEN(t, op, row_of_p(in->dest), address.base, MAX(address.index, 0), address.offset,
          access_of(in, false));
      return t->at;
    }
    in = program_at(t->program, t->at = next);
  }
  (in->op == OP_LMEM ? load : store)(t, in, address);
  return t->at;
}
