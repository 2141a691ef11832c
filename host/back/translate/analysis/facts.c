#include "back/translate/analysis/facts.h"

#include "program/calls.h"
#include "program/compartment.h"
#include "program/opcode.h"
#include "program/word.h"
#include <string.h>

static int scratch_of(Registers registers) {
  return (registers.integers >> R3F ? LIVE_R3F : 0) | (registers.pointers >> P3F ? LIVE_P3F : 0);
}

// Any jump is taken to reach any label. Returns what is live at some label.
static int trace_liveness(const Program *program, uint8_t *live, int after_jumps) {
  int at_labels = 0;
  for (int i = program_length(program) - 1; i >= 0; i--) {
    const Instruction *in = program_at(program, i);
    Registers read = registers_read(in), written = registers_written(in);
    int after = is_jump(in) ? after_jumps : live[i + 1] & ~scratch_of(written);
    after |= (in->op >= OP_WBRANCH && in->op <= OP_WJUMP) || in->op == OP_WINVOKE ? after_jumps : 0;
    live[i] = after | scratch_of(read) | (in->op == OP_CND ? live[i + 2] : 0);
    at_labels |= in->op == OP_LB ? live[i] : 0;
  }
  return at_labels;
}

static void note_writes(Facts *facts, const Instruction *in) {
  Registers read = registers_read(in), written = registers_written(in);
  facts->integers_written |= written.integers;
  facts->pointers_written |= written.pointers;
  facts->integers_named |= read.integers;
  facts->has_words |= is_word_instruction(in->op);
  facts->has_handlers |= in->op == OP_WRUNTIME && in->mode == SERVICE_HANDLE;
  facts->has_locals |=
      in->op == OP_WRUNTIME && (in->mode == SERVICE_LOCAL || in->mode == SERVICE_LOCAL_ALIGNED);
  facts->pointers_read |= read.pointers;
  facts->floats_read |= read.floats;
  facts->floats_named |= read.floats | written.floats;
  if (written.integers)
    facts->least_tag[in->dest] = MIN(facts->least_tag[in->dest], least_tag_written(in));
  if (in->op == OP_LEAVE && in->bit < 32) { // it may undefine any register that it restores
    memset(facts->least_tag, 0, in->frame.integers);
    facts->integers_written |= first_registers(in->frame.integers);
  }
}

// A loop is whatever lies between a label and a jump back to it.
static void find_loops(const Program *program, Facts *facts) {
  facts->is_in_loop = g_new(bool, program_length(program));
  facts->next_jump_back = g_new(int, program_length(program));
  for (int i = program_length(program) - 1, top = i + 1, back = i + 1; i >= 0; i--) {
    const Instruction *in = program_at(program, i);
    int target = instruction_jumps(in) ? program->label_at[in->label] : INT_MAX;
    top = MIN(top, target);
    back = target <= i ? i : back;
    facts->is_in_loop[i] = top <= i;
    facts->next_jump_back[i] = back;
  }
}

static bool reads_input(const Program *program) {
  for (int i = 0, number = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    if (registers_written(in).integers >> R30 & 1)
      number = in->op == OP_LIMM ? in->value : 0;
    bool may_call = in->op == OP_PCP || (in->op == OP_WRUNTIME && in->mode == SERVICE_SYSTEM);
    if ((may_call && number == CALL_INKEY) || (in->op == OP_LIMM && in->value == CALL_READ))
      return true;
  }
  return false;
}

bool is_word_code(const Instruction *in) {
  return is_word_instruction(in->op) || !is_executable(in) || is_direct_jump(in) ||
         (in->op == OP_LIMM && in->bit == 32);
}

#define SERVICE(name) (UINT64_C(1) << SERVICE_##name)

static void find_contexts(const Program *program, Facts *facts) {
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    facts->services |= in->op == OP_WRUNTIME ? UINT64_C(1) << in->mode : 0;
    facts->has_entries |= in->op == OP_WENTRY || in->op == OP_WINVOKE || in->op == OP_WCOMPARTMENT;
    facts->limits_cycles |= in->op == OP_WGRANT && in->mode == GRANT_CYCLES;
    facts->has_other_code |= !is_word_code(in);
  }
  facts->has_scheduler = facts->limits_cycles ||
                         (facts->services & (SERVICE(SPAWN) | SERVICE(FINISH) | SERVICE(AWAIT) |
                                             SERVICE(YIELD) | SERVICE(PRIORITY) | SERVICE(TICKS)));
  facts->has_owners = facts->has_entries || facts->services & SERVICE(LEND);
  facts->has_contexts = facts->has_owners || facts->has_scheduler ||
                        facts->services & (SERVICE(TRY) | SERVICE(RETURN));
  facts->handlers_compartment = handlers_compartment(program);
}

Facts facts_gather(const Program *program) {
  Facts facts = {.live = g_malloc0(program_length(program) + 1)};
  find_loops(program, &facts);
  facts.takes_input = uses_service(program, SERVICE_INPUT);
  facts.reads_input = facts.takes_input || reads_input(program);
  find_contexts(program, &facts);
  memset(facts.least_tag, 32, sizeof facts.least_tag);
  for (int i = 0; i < program_length(program); i++)
    note_writes(&facts, program_at(program, i));
  facts.integers_named |= facts.integers_written;
  int at_labels = trace_liveness(program, facts.live, 0);
  if (at_labels)
    trace_liveness(program, facts.live, at_labels);
  return facts;
}

void facts_clear(Facts *facts) {
  g_free(facts->live);
  g_free(facts->is_in_loop);
  g_free(facts->next_jump_back);
}
