#include "program/print.h"

#include "program/opcode.h"
#include "program/wide.h"

#include <inttypes.h>
#include <string.h>

enum { BRIEF_ITEMS = 8 };

void label_print(GString *out, const Program *program, int32_t label) {
  const char *name =
      program && label >= 0 && label < program->label_count ? program->label_name[label] : NULL;
  if (name && strnlen(name, LONGEST_SHOWN_NAME + 1) <= LONGEST_SHOWN_NAME)
    g_string_append(out, name);
  else
    g_string_append_printf(out, "L%u", (uint32_t)label);
}

static void print_real(GString *out, double value) {
  RealMode mode = real_mode(value);
  if (mode == REAL_INTEGER)
    g_string_append_printf(out, "%d", (int32_t)value);
  else
    g_string_append_printf(out, "0x%0*" PRIx64, mode == REAL_SINGLE ? 8 : 16,
                           real_to_bits(mode, value));
}

static void print_constant(GString *out, const Instruction *limm) {
  BIG_NUMBER(number);
  constant_get(number, limm);
  big_print(out, number);
}

static void print_items(GString *out, const Instruction *instruction, guint most) {
  guint count = instruction->items ? instruction->items->len : 0;
  bool is_signed = instruction->op == OP_DATA && instruction->type != TYPE_UINT32;
  for (guint i = 0; i < MIN(count, most); i++) {
    int32_t item = g_array_index(instruction->items, int32_t, i);
    g_string_append_printf(out, is_signed ? ", %d" : ", %u", item);
  }
  if (count > most)
    g_string_append(out, ", ...");
}

static void print_field(GString *out, const Program *program, OperandKind kind, int32_t value) {
  if (kind == OPERAND_R || kind == OPERAND_P || kind == OPERAND_F)
    g_string_append_printf(out, "%c%02X", "RPF"[kind - OPERAND_R], (uint32_t)value);
  else if (kind == OPERAND_LABEL)
    label_print(out, program, value);
  else if (kind == OPERAND_TYPE && type_name(value))
    g_string_append(out, type_name(value));
  else
    g_string_append_printf(out, kind == OPERAND_SIGNED ? "%d" : "%u", value);
}

static void print(GString *out, const Program *program, const Instruction *instruction,
                  guint most_items) {
  for (int n = 0; n < 32; n++)
    if (instruction->prefixes >> n & 1)
      g_string_append_printf(out, "PREFIX_2F(%d); ", n);
  const OpcodeInfo *info = opcode_info(instruction->op);
  if (!info) {
    g_string_append_printf(out, "OPCODE_%02X();", instruction->op);
    return;
  }
  g_string_append(out, info->name);
  if (instruction->op == OP_FLIMM)
    g_string_append_c(out, '0' + real_mode(instruction->real));
  g_string_append_c(out, '(');
  for (int i = 0; info->operands->listing[i]; i++) {
    const Operand *operand = info->operands->listing[i];
    if (operand->kind == OPERAND_ELEMENTS || operand->kind == OPERAND_NUMBERS) {
      print_items(out, instruction, most_items);
      break;
    }
    g_string_append(out, i ? ", " : "");
    if (operand->kind == OPERAND_REAL)
      print_real(out, instruction->real);
    else if (operand->kind == OPERAND_SIGNED && instruction->op == OP_LIMM)
      print_constant(out, instruction);
    else
      print_field(out, program, operand->kind, operand_get(operand, instruction));
  }
  g_string_append(out, ");");
}

void instruction_print_brief(GString *out, const Program *program, const Instruction *instruction) {
  print(out, program, instruction, BRIEF_ITEMS);
}

void program_print(GString *out, const Program *program) {
  for (int i = 0; i < program_length(program); i++) {
    print(out, program, program_at(program, i), G_MAXUINT);
    g_string_append_c(out, '\n');
  }
}
