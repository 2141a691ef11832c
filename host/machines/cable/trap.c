// The core runs fused instructions, so at a trap it may not have set the R3F or P3F that they pass
// between them. The outcome is completed as if they had run one at a time.
#include "machines/cable/trap.h"

#include "back/translate/translate.h"
#include "back/translate/types.h"
#include "program/effects.h"
#include "program/opcode.h"
#include "program/word.h"
#include "target/runtime/layout.h"

static void restore_constant(const Program *program, Outcome *outcome) {
  for (int index = outcome->instruction - 1; index >= 0; index--) {
    const Instruction *in = program_at(program, index);
    if (in->op == OP_LIMM && in->dest == R3F && !is_conditional(program, index)) {
      BIG_NUMBER(value);
      constant_get(value, in);
      outcome_set_integer(outcome, R3F, value, in->bit);
    }
    if (in->op == OP_LB || integer_written(in) == R3F)
      return;
  }
}

// The translator never fuses a PADD from P3F, whose source could not be told from its result.
static void restore_pointer(const Program *program, Outcome *outcome) {
  int before = outcome->instruction - 1;
  while (before > 0 && next_effective(program, before - 1) != before)
    before--;
  const Instruction *in = program_at(program, outcome->instruction);
  const Instruction *padd = before >= 0 ? program_at(program, before) : NULL;
  if ((in->op != OP_LMEM && in->op != OP_SMEM) || in->pointer != P3F || !padd ||
      padd->op != OP_PADD || padd->dest != P3F || padd->pointer == P3F ||
      is_conditional(program, before))
    return;
  PointerState pointer = outcome->pointers[padd->pointer];
  IntegerState offset = outcome->integers[padd->a];
  if (offset.bit < padd->bit) {
    outcome->instruction = before;
  } else if (pointer.kind != POINTER_DEAD && pointer.type != padd->type) {
    outcome->instruction = before;
    outcome->trap = TRAP_TYP_MISMATCH;
  } else {
    pointer.index += pointer.kind == POINTER_DATA ? offset.value : 0;
    outcome->pointers[P3F] = pointer;
  }
}

// The bytes that the trapping instruction asked for, or -1.
static int64_t bytes_wanted(const Instruction *in, size_t unsent_file, const Outcome *outcome) {
  if (in->op != OP_TALLOC && in->op != OP_MALLOC)
    return unsent_file ? (int64_t)unsent_file << scale_of_code(CODE_OF_UINT8) : -1;
  int32_t type = outcome->integers[in->a].value, count = outcome->integers[in->b].value;
  bool is_valid = type_is_element(type) && count >= 0;
  return is_valid ? (int64_t)count << scale_of_code(code_of_type(type)) : -1;
}

static void explain_no_room(const Instruction *in, size_t unsent_file, Outcome *outcome) {
  int64_t wanted = bytes_wanted(in, unsent_file, outcome);
  if (in->op == OP_WRUNTIME && (in->mode == SERVICE_LOCAL || in->mode == SERVICE_LOCAL_ALIGNED))
    return;
  if (outcome->trap == TRAP_ALLOC_PTRCTRL_ERR)
    outcome_trap(outcome, outcome->trap,
                 "the core can name about %d arrays at once, and all are in use; the vm has more",
                 MOST_OBJECTS / 100 * 100);
  else if (wanted >= 0)
    outcome_trap(outcome, outcome->trap,
                 "no room for an array of %" G_GINT64_FORMAT
                 " more bytes; the core has %d for all data, and the vm has more",
                 wanted, DATA_BYTES);
  else if (in->op == OP_ENTER)
    outcome_trap(outcome, outcome->trap, "the core's %d bytes of memory are full; the vm has more",
                 DATA_BYTES);
}

static void explain_no_room_in_handler(const Instruction *in, Outcome *outcome) {
  if (in->op == OP_WRUNTIME && (in->mode == SERVICE_LOCAL || in->mode == SERVICE_LOCAL_ALIGNED))
    outcome_trap(
        outcome, outcome->trap,
        "the core has %d bytes for a handler's locals, in %d objects; make this one static",
        HANDLERS_LOCAL_BYTES, HANDLERS_DESCRIPTORS);
  else
    outcome_trap(outcome, outcome->trap, "the handlers' own small stack is full");
}

void trap_explain(const Program *program, Trap trap, size_t unsent_file, Outcome *outcome) {
  outcome->status = STATUS_TRAP;
  outcome->trap = trap;
  if (outcome->instruction < 0)
    return;
  restore_constant(program, outcome);
  restore_pointer(program, outcome);
  const Instruction *in = program_at(program, outcome->instruction);
  outcome->destination_lost = opcode_is_arithmetic(in->op) && in->bit > 32 &&
                              (outcome->trap == TRAP_BITS_RANGE_OVER || in->bit <= 64);
  if (trap == TRAP_MALLOC_ERROR || trap == TRAP_STACK_ALLOC_ERROR || trap == TRAP_ALLOC_PTRCTRL_ERR)
    outcome->is_in_handler ? explain_no_room_in_handler(in, outcome)
                           : explain_no_room(in, unsent_file, outcome);
}
