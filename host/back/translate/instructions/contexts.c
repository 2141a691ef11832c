#include "back/translate/instructions/contexts.h"

#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "program/compartment.h"
#include "target/runtime/context_layout.h"

// Whether the words just before have put another compartment's entry in the register.
static bool holds_foreign_entry(const Translator *t, int number) {
  const Program *program = t->program;
  for (int at = t->at - 1; at >= 0; at--) {
    const Instruction *in = program_at(program, at);
    if (in->op == OP_LB || in->op == OP_WRUNTIME || is_word_call(in->op) || !is_word_code(in))
      return false;
    if (integer_written(in) == number)
      return in->op == OP_WADDR && names_entry(program, in->label) &&
             compartment_of(program, program->object_at[in->label]) != compartment_of(program, at);
  }
  return false;
}

// No other part of an entry can equal a compartment's number, so a moved pointer fails too.
void gen_invocation(Translator *t, const Instruction *in) {
  int own = compartment_of(t->program, t->at);
  Mark *stub = &t->compartments[own].invocations[in->mode], back = new_mark(t);
  *stub = *stub ?: new_mark(t);
  gen_move(t, TARGET_ROW, row_of_r(in->a));
  gen_move(t, ENTRY_ROW, TARGET_ROW);
  if (holds_foreign_entry(t, in->a)) {
    GEN(t, N_CALL, RETURN_ROW, .imm = *stub);
    return;
  }
  GEN(t, N_TYPED_LOAD, T0, ENTRY_ROW, .imm = ENTRY_COMPARTMENT, .detail = ENTRY_ACCESS);
  GEN(t, N_POINT, RETURN_ROW, .imm = back);
  GEN(t, N_TYPED_LOAD, T1, ENTRY_ROW, .imm = ENTRY_FUNCTION, .detail = ENTRY_ACCESS);
  gen_branch_on(t, OSE_COND_NE, T0, own, T2, *stub, UNLIKELY);
  GEN(t, N_JUMP_TO, .a = T1);
  place_mark(t, back);
}

// T1 tells the kernel when it is worth looking whether a thread has stopped in here.
static void gen_claim(Translator *t) {
  Mark load = new_mark(t), done = new_mark(t);
  GEN(t, N_POINT, T1, .imm = load);
  place_mark(t, load);
  GEN(t, N_LW, T0, .a = R30);
  gen_branch(t, OSE_COND_NE, T0, R30 + 1, done, UNLIKELY);
  GEN(t, N_SW, .a = R30, .b = R30 + 2);
  place_mark(t, done);
  gen_move(t, R30, T0);
}

bool gen_context_service(Translator *t, Service service) {
  static const RuntimeEntry gates[SERVICE_COUNT] = {
      [SERVICE_UNWIND] = {"contexts", "unwind"},
      [SERVICE_TRY] = {"recovery", "try"},
      [SERVICE_RETURN] = {"contexts", "end_context"},
      [SERVICE_SPAWN] = {"threads", "spawn"},
      [SERVICE_FINISH] = {"threads", "finish"},
      [SERVICE_PRIORITY] = {"threads", "priority"},
      [SERVICE_AWAIT] = {"scheduler", "await"},
      [SERVICE_YIELD] = {"scheduler", "yield"},
      [SERVICE_NOTIFY] = {"scheduler", "notify"},
      [SERVICE_TICKS] = {"scheduler", "ticks"},
      [SERVICE_SELF] = {"self", "self"},
      [SERVICE_EXCHANGE] = {"exchange", "exchange"},
      [SERVICE_EXCHANGE64] = {"exchange", "exchange64"},
      [SERVICE_LEND] = {"loans", "lend"},
      [SERVICE_RESTART] = {"restart", "restart"},
      [SERVICE_USAGE] = {"quotas", "usage"},
  };
  if (service == SERVICE_CLAIM) {
    gen_claim(t);
  } else if (service == SERVICE_RESTART && !t->facts.has_entries) {
    gen_trap(t, OSE_TRAP_NOT_GRANTED);
  } else if (service == SERVICE_USAGE && !t->facts.has_entries) {
    gen_constant(t, R30, 0, 32);
    gen_constant(t, R30 + 1, 0, 32);
  } else if (!gates[service].name || (service == SERVICE_UNWIND && !t->facts.has_contexts)) {
    return false;
  } else if (service != SERVICE_NOTIFY || t->facts.has_scheduler) {
    gen_gate(t, gates[service].module, gates[service].name);
  }
  return true;
}

void gen_forget_arrays(Translator *t) {
  gen_constant(t, T0, 0, 32);
  gen_move(t, row_of_p(P30 + 1), T0);
  gen_move(t, row_of_p(P30 + 2), T0);
}
