#include "back/translate/instructions/floats.h"

#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "program/opcode.h"

// The services of one width are in this order, and so are FADD to FDIV.
static const struct {
  const char *name, *module[2];
  const char *for_words[2]; // if C has modules of its own
} operations[] = {
    {"add", {"single", "double"}, {"quick_single_sum", "quick_double_sum"}},
    {"sub", {"single", "double"}, {"quick_single_sum", "quick_double_sum"}},
    {"mul", {"single", "double"}, {"quick_single_product", "quick_double_product"}},
    {"div", {"single_divide", "double_divide"}, {0}},
    {"compare", {"compare_registers", "compare_registers"}, {"compare_words", "compare_words"}},
    {"from_int", {"float_convert", "float_convert"}, {0}},
    {"to_int", {"float_truncate", "float_truncate"}, {0}},
    {"convert", {"float_convert", "float_convert"}, {0}},
};

typedef enum { IN_WORDS, IN_F_REGISTERS } Operands;

// `service` is the one for singles.
static void gen_operation(Translator *t, Operands operands, int service, int bit) {
  int index = service - SERVICE_ADD32;
  g_autofree char *name =
      g_strdup_printf("%s_%s%d", operands == IN_WORDS ? "c" : "f", operations[index].name, bit);
  const char *own = operands == IN_WORDS ? operations[index].for_words[bit == 64] : NULL;
  gen_runtime_call(t, own ? own : operations[index].module[bit == 64], name);
}

void gen_float_service(Translator *t, Service service) {
  bool is_double = service >= SERVICE_ADD64;
  gen_operation(t, IN_WORDS, (int)service - is_double * (SERVICE_ADD64 - SERVICE_ADD32),
                is_double ? 64 : 32);
}

static int offset_of(const Translator *t, int number) {
  return FLOAT_BYTES * __builtin_popcountll(t->facts.floats_named & first_registers(number));
}

static void load_base(Translator *t, int dest) {
  GEN(t, N_LW, dest, OWN_TABLE, .imm = -4);
}

// A source of -1 is none. The library takes a destination that is not 0 to mean "an F register".
static void operate(Translator *t, int service, int bit, int a, int b, int dest) {
  load_base(t, T2);
  if (a >= 0)
    GEN(t, N_ADVANCEI, T0, T2, .imm = offset_of(t, a));
  if (b >= 0)
    GEN(t, N_ADVANCEI, T1, T2, .imm = offset_of(t, b));
  if (offset_of(t, dest))
    GEN(t, N_ADVANCEI, T2, T2, .imm = offset_of(t, dest));
  gen_operation(t, IN_F_REGISTERS, service, bit);
}

static void store_constant(Translator *t, int offset, int32_t value) {
  gen_constant(t, T0, value, 32);
  GEN(t, N_SW, .a = T2, .b = T0, .imm = offset);
}

static void set_constant(Translator *t, const Instruction *in) {
  uint64_t bits = real_to_bits(in->bit == 32 ? REAL_SINGLE : REAL_DOUBLE, in->real);
  load_base(t, T2);
  for (int i = 0; i < in->bit / 32; i++)
    store_constant(t, offset_of(t, in->dest) + 4 * i, (int32_t)(bits >> 32 * i));
  store_constant(t, offset_of(t, in->dest) + FLOAT_WORDS, in->bit / 32);
}

void gen_float_pointer(Translator *t, int dest, int number) {
  load_base(t, dest);
  GEN(t, N_ADVANCEI, dest, dest, .imm = offset_of(t, number));
}

void gen_as_double(Translator *t, int number, int bit) {
  gen_float_pointer(t, T0, number);
  if (bit == 32) {
    gen_operation(t, IN_F_REGISTERS, SERVICE_CONVERT32, 32);
    return;
  }
  for (int at = 0; at < FLOAT_BYTES; at += 4) {
    GEN(t, N_LW, T1, T0, .imm = at);
    GEN(t, N_SW, .a = T2, .b = T1, .imm = at);
  }
  gen_trap_unless(t, OSE_COND_EQ, T1, 2, OSE_TRAP_BAD_BITS);
}

static void copy(Translator *t, const Instruction *in) {
  int from = offset_of(t, in->a), to = offset_of(t, in->dest);
  load_base(t, T2);
  GEN(t, N_LW, T0, T2, .imm = from + FLOAT_WORDS);
  GEN(t, N_LW, T1, T2, .imm = from);
  gen_trap_unless(t, OSE_COND_EQ, T0, in->bit / 32, OSE_TRAP_BAD_BITS);
  GEN(t, N_SW, .a = T2, .b = T0, .imm = to + FLOAT_WORDS);
  if (in->bit == 64) {
    GEN(t, N_LW, T0, T2, .imm = from + 4);
    GEN(t, N_SW, .a = T2, .b = T0, .imm = to + 4);
  }
  GEN(t, N_SW, .a = T2, .b = T1, .imm = to);
}

static void to_integer(Translator *t, const Instruction *in) {
  bool wraps = in->prefixes & PREFIX_0;
  operate(t, SERVICE_TO_INT32, in->a_bit, in->a, -1, 0);
  if (!wraps)
    gen_trap_unless(t, OSE_COND_EQ, T1, 0, OSE_TRAP_BITS_RANGE_OVER);
  narrow(t, in->dest, T0, in->bit, wraps ? CUT : MUST_FIT);
}

int gen_float_test(Translator *t, const Instruction *in) {
  static const int holds[] = {
      REAL_EQUAL,  ~REAL_EQUAL, REAL_LESS, REAL_GREATER | REAL_EQUAL, REAL_LESS | REAL_EQUAL,
      REAL_GREATER};
  operate(t, SERVICE_COMPARE32, in->a_bit, in->a, in->b, 0);
  GEN(t, N_ANDI, T2, T0, .imm = holds[in->op - OP_FCMPE]);
  return T2;
}

// The original's drawing macros convert each point to floats, wanted or not.
static bool is_unseen(const Translator *t, int number) {
  return !(t->facts.floats_read >> number & 1) && !t->program->has_stops;
}

void translate_float(Translator *t, const Instruction *in) {
  if (in->op == OP_FLIMM) {
    set_constant(t, in);
  } else if (in->op == OP_FCP && in->bit == in->a_bit) {
    copy(t, in);
  } else if (in->op == OP_FCP) {
    operate(t, SERVICE_CONVERT32, in->a_bit, in->a, -1, in->dest);
  } else if (in->op == OP_CNVIF && is_unseen(t, in->dest)) {
    widened(t, in->a, in->a_bit, T0);
  } else if (in->op == OP_CNVIF) {
    gen_move(t, T0, widened(t, in->a, in->a_bit, T0));
    operate(t, SERVICE_FROM_INT32, in->bit, -1, -1, in->dest);
  } else if (in->op == OP_CNVFI) {
    to_integer(t, in);
  } else {
    operate(t, SERVICE_ADD32 + (int)(in->op - OP_FADD), in->bit, in->a, in->b, in->dest);
  }
}

int saved_float_bytes(const Translator *t, FrameShape shape) {
  return offset_of(t, shape.floats);
}

void transfer_floats(Translator *t, FrameShape shape, int offset, bool saves) {
  if (saved_float_bytes(t, shape))
    load_base(t, T1);
  for (int at = 0; at < saved_float_bytes(t, shape); at += 4) {
    GEN(t, N_LW, T0, saves ? T1 : STACK, .imm = saves ? at : offset + at);
    GEN(t, N_SW, .a = saves ? STACK : T1, .b = T0, .imm = saves ? offset + at : at);
  }
}

void narrow_restored_floats(Translator *t, FrameShape shape) {
  for (int number = 0; shape.float_bit < 64 && number < shape.floats; number++) {
    if (!(t->facts.floats_named >> number & 1))
      continue;
    load_base(t, T2);
    if (shape.float_bit == 0) {
      store_constant(t, offset_of(t, number) + FLOAT_WORDS, 0);
      continue;
    }
    Mark is_narrow = new_mark(t);
    GEN(t, N_LW, T0, T2, .imm = offset_of(t, number) + FLOAT_WORDS);
    gen_branch_on(t, OSE_COND_NE, T0, 2, T1, is_narrow, LIKELY);
    operate(t, SERVICE_CONVERT32, 64, number, -1, number);
    place_mark(t, is_narrow);
  }
}
