#include "back/translate/instructions/words.h"

#include "back/translate/data.h"
#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "back/translate/instructions/contexts.h"
#include "back/translate/instructions/floats.h"
#include "machines/services/call.h"
#include "program/word.h"

static int in_row(Translator *t, int32_t value, int scratch) {
  gen_constant(t, scratch, value, 32);
  return scratch;
}

static bool is_plain(NativeOp op) {
  return op <= N_SGEU || op == N_MOVE || op == N_HIGH || (op >= N_LBU && op <= N_INDEX);
}

// Whether the multiplier still has the product of these two.
static bool has_product(const Translator *t, int a, int b) {
  for (int i = (int)t->words->len - 1; i >= t->straight_from; i--) {
    Native word = g_array_index(t->words, Native, i);
    if (!is_plain(word.op) || word.op == N_MULI_CHECKED ||
        (!native_stores(word.op) && (word.dest == a || word.dest == b)))
      return false;
    if (word.op == N_MUL)
      return word.a == a && word.b == b;
  }
  return false;
}

static void with_registers(Translator *t, Opcode op, int dest, int a, int b) {
  static const NativeOp forms[] = {
      [OP_WADD] = N_ADVANCE, N_SUB, N_MUL, N_AND, N_OR, N_XOR, N_SLL, N_SRL, N_SRA, N_MUL};
  if (op == OP_WDIV || op == OP_WREM) {
    GEN(t, N_DIVIDE, .a = a, .b = b);
    GEN(t, N_ORI, T0, a); // checks the tag, while the divider works
    gen_trap_unless(t, OSE_COND_NE, b, 0, OSE_TRAP_DIVISION_BY_ZERO);
    GEN(t, op == OP_WDIV ? N_QUOTIENT : N_REMAINDER, .dest = dest);
    return;
  }
  bool has_checks = forms[op] >= N_SUB && forms[op] <= N_XOR;
  if (op != OP_WMULH || !has_product(t, a, b))
    GEN(t, forms[op], dest, a, b, .detail = has_checks ? CHECKS(32, TAGS) : 0);
  if (op == OP_WMULH)
    GEN(t, N_HIGH, .dest = dest);
}

static void with_constant(Translator *t, const Instruction *in, int dest, int a) {
  static const NativeOp forms[] = {
      [OP_WADDI] = N_ADVANCEI, [OP_WANDI] = N_ANDI, N_ORI, N_XORI, N_SLLI, N_SRLI, N_SRAI};
  Native word = {forms[in->op], dest, a,
                 .imm = in->op >= OP_WSHLI ? in->constant & 31 : in->constant};
  if (native_fits(word))
    gen(t, word);
  else
    with_registers(t, in->op - WORD_CONSTANT_FORM, dest, a, in_row(t, in->constant, T1));
}

static void gen_advance(Translator *t, int dest, int base, int32_t distance) {
  Native word = {N_ADVANCEI, dest, base, .imm = distance};
  if (!native_fits(word))
    word = (Native){N_ADVANCE, dest, base, .b = in_row(t, distance, T2)};
  if (distance)
    gen(t, word);
}

// The loads are in the order LBU, LB, LHU, LH, LW.
static int load_form(int type) {
  return type >= TYPE_SINT32 ? N_LW - N_LBU : (type - TYPE_SINT8) ^ 1;
}

static void gen_load(Translator *t, const Instruction *in, int dest, int base) {
  Native word = {N_LBU + load_form(in->type), dest, base, .imm = in->constant};
  if (!native_fits(word))
    word = (Native){N_LBU_AT + load_form(in->type), dest, base, .b = in_row(t, in->constant, T1)};
  gen(t, word);
}

static void gen_store(Translator *t, const Instruction *in, int base) {
  Native word = {N_SB + (in->type - TYPE_SINT8) / 2, .a = base, .b = source(t, in->b, T1),
                 .imm = in->constant};
  if (native_fits(word)) {
    gen(t, word);
    return;
  }
  word.a = base == STACK ? SITE : T0;
  word.imm = 0;
  gen_advance(t, word.a, base, in->constant);
  gen(t, word);
}

static void gen_word_branch(Translator *t, const Instruction *in) {
  int a = source(t, in->a, T0);
  if (in->mode == WORD_PARITY && in->op == OP_WBRANCH)
    GEN(t, N_XOR, T0, a, source(t, in->b, T1), .detail = CHECKS(32, TAGS));
  if (in->mode == WORD_PARITY)
    GEN(t, in->constant & 1 ? N_BEVEN : N_BODD, .a = in->op == OP_WBRANCH ? T0 : a,
        .imm = in->label, .detail = in->opt);
  else if (in->op == OP_WBRANCH)
    gen_branch(t, in->mode, a, source(t, in->b, T1), in->label, in->opt);
  else
    gen_branch_on(t, in->mode, a, in->constant, T1, in->label, in->opt);
}

static void gen_word_call(Translator *t, const Instruction *in) {
  gen_advance(t, STACK, STACK, -in->constant);
  if (in->op == OP_WCALL) {
    GEN(t, N_CALL, row_of_r(in->dest), .imm = in->label);
  } else if (in->op == OP_WINVOKE) {
    gen_invocation(t, in);
  } else {
    int target = in->a == in->dest ? T0 : source(t, in->a, T0);
    Mark back = new_mark(t);
    if (in->a == in->dest)
      gen_move(t, T0, row_of_r(in->a));
    GEN(t, N_POINT, row_of_r(in->dest), .imm = back);
    GEN(t, N_JUMP_TO, .a = target);
    place_mark(t, back);
  }
  gen_advance(t, STACK, STACK, in->constant);
}

static void gen_service(Translator *t, Service service) {
  static const RuntimeEntry gates[SERVICE_COUNT] = {
      [SERVICE_SYSTEM] = {"calls", "word_call"},
      [SERVICE_CYCLES] = {"clock", "cycles"},
      [SERVICE_INPUT] = {"input", "input"},
      [SERVICE_KHZ] = {"clock", "khz"},
      [SERVICE_ALLOCATE] = {"objects", "object"},
      [SERVICE_ALLOCATE_ALIGNED] = {"aligned", "aligned_object"},
      [SERVICE_RESIZE] = {"resize", "resize"},
      [SERVICE_FREE] = {"objects", "free_object"},
      [SERVICE_SIZE] = {"objects", "size"},
      [SERVICE_LOCAL] = {"locals", "local"},
      [SERVICE_LOCAL_ALIGNED] = {"aligned", "aligned_local"},
      [SERVICE_MARK] = {"locals", "mark"},
      [SERVICE_RELEASE] = {"locals", "release"},
      [SERVICE_HANDLE] = {"interrupts", "handle"},
      [SERVICE_WAIT] = {"wait", "wait"},
      [SERVICE_IN_HANDLER] = {"self", "which_file"},
      [SERVICE_IS_DEAD] = {"liveness", "is_dead"},
      [SERVICE_DEPTH] = {"locals", "depth"},
  };
  if (gen_context_service(t, service))
    return;
  if (service == SERVICE_SYSTEM) {
    gen_move(t, row_of_p(P30 + 1), SYSTEM_BYTES);
    gen_move(t, row_of_p(P30 + 2), SYSTEM_NUMBERS);
  }
  if (service == SERVICE_UNWIND)
    GEN(t, N_ADVANCE, STACK, STACK, .b = R30);
  else if (service == SERVICE_LOAD)
    gen(t, (Native){N_LW, R30, .a = R30});
  else if (service == SERVICE_STORE)
    gen(t, (Native){N_SW, .a = R30, .b = R31});
  else if (service == SERVICE_OVERRUN)
    gen_trap(t, OSE_TRAP_PTR_RANGE_OVER);
  else if (service == SERVICE_REFUSE)
    gen_trap(t, OSE_TRAP_API_ERROR);
  else if (service == SERVICE_ABORT)
    gen_trap(t, OSE_TRAP_ABORT);
  else if (gates[service].name)
    gen_gate(t, gates[service].module, gates[service].name);
  else
    gen_float_service(t, service);
  if (service == SERVICE_SYSTEM && t->facts.has_entries)
    gen_forget_arrays(t);
}

static void gen_result(Translator *t, const Instruction *in, int dest) {
  if (in->op == OP_WADDR && t->program->object_at[in->label] < 0) {
    GEN(t, N_POINT, dest, .imm = in->label);
    return;
  }
  int a = source(t, in->a, T0), b = source(t, in->b, T1);
  switch (in->op) {
  case OP_WMOV: gen_move(t, dest, a); break;
  case OP_WADD ... OP_WREM: with_registers(t, in->op, dest, a, b); break;
  case OP_WADDI ... OP_WSARI: with_constant(t, in, dest, a); break;
  case OP_WPROBE: with_registers(t, OP_WADD, dest, a, b); break;
  case OP_WAPART: with_registers(t, OP_WXOR, dest, a, b); break;
  case OP_WROL: GEN(t, N_ROL, dest, a, .b = b); break;
  case OP_WROR: GEN(t, N_ROR, dest, a, .b = b); break;
  case OP_WFIELD: GEN(t, N_RORI, dest, a, .imm = in->mode, (32 - in->constant) % 32); break;
  case OP_WSIGN8: GEN(t, N_SEXTB, dest, .a = a); break;
  case OP_WSIGN16: GEN(t, N_SEXTH, dest, .a = a); break;
  case OP_WINDEX: GEN(t, N_INDEX, dest, a, b, .detail = in->mode); break;
  case OP_WSET:
  case OP_WMASK: GEN(t, N_SEQ + in->mode, dest, a, b, .detail = in->op == OP_WMASK); break;
  case OP_WLOAD: gen_load(t, in, dest, a); break;
  case OP_WGET: gen_load(t, in, dest, STACK); break;
  case OP_WLOADX: GEN(t, N_LBU_AT + load_form(in->type), dest, a, b, .detail = in->mode); break;
  default: gen_data_pointer(t, dest, in->label);
  }
}

void translate_word(Translator *t, const Instruction *in) {
  if (in->op >= OP_WBRANCH)
    settle_r3f(t);
  if ((in->op == OP_WPUT || in->op == OP_WGET) && in->constant < 0)
    t->largest_frame = MAX(t->largest_frame, -MAX(in->constant, -DATA_BYTES));
  if (in->op == OP_WFRAME)
    t->largest_frame = MAX(t->largest_frame, MIN(in->constant, DATA_BYTES));
  switch (in->op) {
  case OP_WSTORE: gen_store(t, in, source(t, in->a, T0)); break;
  case OP_WFRAME: gen_advance(t, STACK, STACK, -in->constant); break;
  case OP_WPUT: gen_store(t, in, STACK); break;
  case OP_WBRANCH:
  case OP_WBRANCHI: gen_word_branch(t, in); break;
  case OP_WCALL:
  case OP_WINVOKE:
  case OP_WCALLR: gen_word_call(t, in); break;
  case OP_WJUMP: GEN(t, N_JUMP_TO, .a = source(t, in->a, T0)); break;
  case OP_WRUNTIME: gen_service(t, in->mode); break;
  default: gen_result(t, in, result(in->dest)); commit(t, in->dest);
  }
}
