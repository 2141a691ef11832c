// Appends back-end instructions, and notes the widths that they leave in registers.
#include "front/ose/bounds.h"
#include "front/ose/frontend/decoder.h"

static void note_width(Decoder *d, const Instruction *instruction) {
  switch (instruction->op) {
  case OP_LIMM:
  case OP_LMEM:
  case OP_OR ... OP_MOD:
  case OP_CMPE ... OP_CMPG:
  case OP_FCMPE ... OP_FCMPG:
    if (instruction->dest != R3F)
      d->width[instruction->dest] = instruction->bit;
    break;
  case OP_FLIMM: d->width[instruction->dest] = NO_WIDTH; break;
  default: break;
  }
}

void front_emit(Decoder *d, Instruction instruction) {
  if (program_length(d->program) == MOST_INSTRUCTIONS)
    fault(d, TOO_MANY_INSTRUCTIONS);
  if (d->in->fault) {
    g_clear_pointer(&instruction.items, g_array_unref);
    return;
  }
  note_width(d, &instruction);
  program_append(d->program, instruction);
}

void front_emit_operation(Decoder *d, Opcode op, int bit, int dest, int a, int b) {
  front_emit(d, (Instruction){op, .bit = bit, .dest = dest, .a = a, .b = b});
}

void front_emit_load(Decoder *d, int bit, int dest, Value value) {
  if (value.is_register)
    front_emit_operation(d, OP_OR, bit, dest, value.number, value.number);
  else
    front_emit(d, (Instruction){OP_LIMM, .bit = bit, .dest = dest, .value = value.number});
}

void front_emit_argument(Decoder *d, int usual_bit, int dest, Value value) {
  front_emit_load(
      d, front_width_or(value.width, front_width_or(front_known_width(d, value), usual_bit)), dest,
      value);
}

int front_emit_value(Decoder *d, int bit, int scratch, Value value) {
  if (value.is_register)
    return value.number;
  front_emit_load(d, bit, scratch, value);
  return scratch;
}

void front_emit_pointer_copy(Decoder *d, int dest, int source) {
  front_emit(d, (Instruction){OP_PCP, .dest = dest, .pointer = source});
}

void front_emit_step(Decoder *d, int pointer, int type) {
  front_emit_load(d, 32, R3F, constant(1));
  front_emit(d, (Instruction){OP_PADD, .bit = 32, .dest = pointer, .pointer = pointer, .type = type,
                              .a = R3F});
}

int front_known_width(const Decoder *d, Value value) {
  return value.is_register ? d->width[value.number] : NO_WIDTH;
}

int front_width_or(int width, int otherwise) {
  return width == NO_WIDTH ? otherwise : width;
}

void front_forget_widths(Decoder *d, int first, int last) {
  for (int number = first; number <= last; number++)
    d->width[number] = NO_WIDTH;
}

// The original starts these constructs with a remark, so a CND there would guard nothing.
void front_refuse_condition(Decoder *d) {
  int length = program_length(d->program);
  if (length && program_at(d->program, length - 1)->op == OP_CND)
    fault(d, "CND comes before a system call, a loop or a repeat");
}

int front_skip_to_label(Decoder *d, int32_t skipped) {
  int label = d->latest_label + 1 + skipped;
  if (label < 0 || label >= ORIGINAL_LABELS) {
    fault(d, "a label number is outside 0 to 4095");
    label = 0;
  }
  return d->latest_label = label;
}

int front_new_label(Decoder *d) {
  return front_skip_to_label(d, 0);
}

void front_emit_label(Decoder *d, int label, int opt) {
  front_emit(d, (Instruction){OP_LB, .label = label, .opt = opt});
  d->defined_label = label;
}
