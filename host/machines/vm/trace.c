#include "machines/vm/trace.h"

#include "machines/outcome/describe.h"
#include "machines/vm/array.h"
#include "program/opcode.h"
#include "program/print.h"

PointerState pointer_state(const Pointer *pointer) {
  if (!pointer->array)
    return (PointerState){.kind = pointer->type == TYPE_UNSET ? POINTER_UNSET : POINTER_CODE};
  if (pointer_is_dead(pointer))
    return (PointerState){.kind = POINTER_DEAD};
  return (PointerState){POINTER_DATA, pointer->type, pointer->index,
                        pointer->array->count + pointer->array->device_words};
}

static void describe_register(GString *line, const Machine *m, OperandKind kind, int number) {
  if (kind == OPERAND_R && m->integers[number].bit < 0)
    describe_wide(line, number, m->wide[number], -m->integers[number].bit);
  else if (kind == OPERAND_R)
    describe_integer(line, number, without_mark(m->integers[number]));
  else if (kind == OPERAND_P)
    describe_pointer(line, number, pointer_state(&m->pointers[number]));
  else
    g_string_append_printf(line, "F%02X = %.17g (%d bits)", number, m->reals[number].value,
                           m->reals[number].bit);
}

void trace_step(FILE *trace, const Machine *m, const Step *step, bool completed) {
  const Instruction *in = step->source;
  g_autoptr(GString) line = g_string_new(NULL);
  g_string_printf(line, "%6td %5d  ", in - program_at(m->program, 0), in->line);
  instruction_print_brief(line, m->program, in);
  bool writes = completed && step->kind != STEP_JUMP && step->kind != STEP_JUMP_TO_POINTER;
  for (const Operand *const *operand = opcode_info(in->op)->operands->wire; *operand; operand++)
    if (writes && operand_is_destination(*operand)) {
      g_string_append(line, "  ");
      describe_register(line, m, (*operand)->kind, in->dest);
    }
  if (!completed && m->outcome->status == STATUS_TRAP)
    g_string_append_printf(line, "  %s", trap_name(m->outcome->trap));
  fprintf(trace, "%s\n", line->str);
}
