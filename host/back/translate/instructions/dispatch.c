#include "back/translate/instructions/dispatch.h"

#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "back/translate/instructions/access.h"
#include "back/translate/instructions/arithmetic.h"
#include "back/translate/instructions/control.h"
#include "back/translate/instructions/floats.h"
#include "back/translate/instructions/frames.h"
#include "back/translate/instructions/pointers.h"
#include "back/translate/instructions/stack.h"
#include "back/translate/instructions/words.h"
#include "back/translate/wide/gate.h"
#include "back/translate/wide/wide.h"
#include <string.h>

static void forget_what_is_known(Translator *t) {
  if (t->facts.live[t->at] & LIVE_R3F)
    settle_r3f(t);
  t->r3f_is_constant = t->r3f_is_owed = false;
  memcpy(t->least_tag, t->facts.least_tag, sizeof t->facts.least_tag);
}

static int dispatch(Translator *t, const Instruction *in) {
  if (meets_wide(t, t->at))
    return translate_wide(t, in);
  switch (in->op) {
  case OP_LB:
    forget_what_is_known(t);
    place_mark(t, in->label);
    break;
  case OP_LIMM: translate_constant(t, in); break;
  case OP_OR ... OP_MOD: translate_arithmetic(t, in); break;
  case OP_FLIMM ... OP_CNVFI:
  case OP_FADD ... OP_FDIV: translate_float(t, in); break;
  case OP_FCMPE ... OP_FCMPG:
  case OP_CMPE ... OP_PCMPG: return translate_comparison(t, in);
  case OP_CND: return translate_condition(t, in);
  case OP_PLIMM: return translate_label_pointer(t, in);
  case OP_PCP: translate_pointer_copy(t, in); break;
  case OP_LMEM:
  case OP_SMEM:
  case OP_PADD: return translate_access(t, in);
  case OP_TALLOC ... OP_MFREE: translate_allocation(t, in); break;
  case OP_PLMEM ... OP_PNULL:
  case OP_PDIF: translate_pointer_data(t, in); break;
  case OP_PUSH:
  case OP_PPUSH: translate_push(t, in); break;
  case OP_POP:
  case OP_PPOP: translate_pop(t, in); break;
  case OP_ENTER:
  case OP_LEAVE: translate_frame(t, in); break;
  case OP_WMOV ... OP_WFRAME:
  case OP_WBRANCH ... OP_WBRANCHI:
  case OP_WJUMP: translate_word(t, in); break;
  case OP_WCALL:
  case OP_WCALLR:
  case OP_WINVOKE:
  case OP_WRUNTIME:
    translate_word(t, in);
    forget_what_is_known(t);
    break;
  case OP_WCOMPARTMENT: gen_trap(t, OSE_TRAP_ABORT); break;
  default: break;
  }
  return t->at;
}

static void note_result(Translator *t, int index) {
  const Instruction *in = program_at(t->program, index);
  int number = integer_written(in);
  if (number < 0)
    return;
  bool is_certain = !is_conditional(t->program, index);
  t->least_tag[number] = MIN(least_tag_written(in), is_certain ? 32 : t->least_tag[number]);
  if (number == R3F && !(in->op == OP_LIMM && in->bit <= 32 && is_certain))
    t->r3f_is_constant = t->r3f_is_owed = false;
}

static void play_role(Translator *t, const Instruction *in) {
  if (in->role == ROLE_UNTAGGED) {
    int row = source(t, in->dest, T2);
    GEN(t, N_OR, row, row, row, .detail = CHECKS(32, 0));
    commit(t, in->dest);
  } else if (in->role != ROLE_PLAIN) {
    settle_r3f(t);
    gen_gate(t, "debug", in->role == ROLE_STOP ? "stop" : "break");
  }
}

int translate_instruction(Translator *t) {
  int first = t->at, last = dispatch(t, program_at(t->program, first));
  for (int index = first; index <= last; index++)
    note_result(t, index);
  if (last == first || !is_conditional(t->program, last)) // a guarded one has been here itself
    play_role(t, program_at(t->program, last));
  return last;
}
