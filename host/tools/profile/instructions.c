#include "tools/profile/instructions.h"

#include "program/word.h"

// The vm does not tell of the debugger's stops.
static int next_counted(const Program *program, int index) {
  do
    index = next_executable(program, index);
  while (index < program_length(program) && program_at(program, index)->role >= ROLE_STOP);
  return index;
}

// Outside C, a call is a jump straight after the label that follows it has been put in a pointer.
static bool is_call(const Program *program, int index) {
  const Instruction *in = program_at(program, index);
  if (!is_jump(in) || is_system_jump(in))
    return is_word_call(in->op) || (in->op == OP_WRUNTIME && in->mode == SERVICE_TRY);
  const Instruction *before = index ? program_at(program, index - 1) : in;
  return before->op == OP_PLIMM && !is_jump(before) && label_follows(program, index, before->label);
}

void profile_count_instruction(Profile *profile, int instruction, int activity) {
  profile_switch(profile, activity);
  int previous = profile->running->previous;
  profile->running->previous = instruction;
  const Program *program = profile->program;
  const Instruction *in = previous >= 0 ? program_at(program, previous) : NULL;
  if (in && is_call(program, previous))
    profile_call(profile, previous, instruction, next_counted(program, previous));
  else if (in && (in->op == OP_WJUMP || (is_jump(in) && !is_direct_jump(in))))
    profile_jump(profile, instruction);
  profile_charge(profile, instruction, COST_WORDS, 1);
}
