#include "program/verify.h"

#include "program/compartment.h"
#include "program/device.h"
#include "program/opcode.h"
#include "program/print.h"
#include "program/wide.h"
#include "program/word.h"

#include <string.h>

// The instruction being checked.
typedef struct {
  Program *program;
  int index;
  Instruction *instruction;
  GError **error;
  Locator locator;
} Check;

G_GNUC_PRINTF(2, 3)
static bool reject(const Check *check, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  Place place = check->locator.place
                    ? check->locator.place(check->locator.context, check->instruction)
                    : program_place(check->program, check->index);
  g_autoptr(GString) listed = g_string_new(NULL);
  g_string_printf(listed, "instruction %d: ", check->index);
  instruction_print_brief(listed, check->program, check->instruction);
  place.text = place.text ? place.text : listed->str;
  return fail_at(check->error, place, "%s", message);
}

static bool reject_label(const Check *check, const char *cause) {
  g_autoptr(GString) name = g_string_new(NULL);
  label_print(name, check->program, check->instruction->label);
  return reject(check, "label %s %s", name->str, cause);
}

static bool check_register(const Check *check, const Operand *operand, uint32_t number) {
  char bank = "RPF"[operand->kind - OPERAND_R];
  if (number >= REGISTER_COUNT)
    return reject(check, "there is no register %c%02X; the last is %c3F", bank, number, bank);
  if (number == R3F && operand->not_3f)
    return reject(check, "%c3F cannot be the %s of %s", bank, operand->role,
                  opcode_info(check->instruction->op)->name);
  return true;
}

static bool check_label(const Check *check, uint32_t label) {
  int limit = program_label_limit(check->program);
  if (label >= (uint32_t)limit)
    return reject(check, "label number %d is outside 0 to %d", label, limit - 1);
  program_reserve_label(check->program, (int)label);
  return true;
}

static bool check_field(const Check *check, const Operand *operand, uint32_t value) {
  const char *role = operand->role;
  if (value == 0 && operand->may_be_zero)
    return true;
  switch (operand->kind) {
  case OPERAND_R:
  case OPERAND_P:
  case OPERAND_F: return check_register(check, operand, value);
  case OPERAND_WIDTH:
    return (value >= 1 && value <= WIDEST_INTEGER) ||
           reject(check, "the %s is %d; integers have 1 to %d bits", role, value, WIDEST_INTEGER);
  case OPERAND_FLOAT_WIDTH:
    return value == 32 || value == 64 ||
           reject(check, "the %s is %d; floats have 32 or 64 bits", role, value);
  case OPERAND_LABEL: return check_label(check, value);
  case OPERAND_OPT: return value <= 3 || reject(check, "label opt %d is outside 0 to 3", value);
  case OPERAND_SAVED:
    return value <= MOST_SAVED_REGISTERS ||
           reject(check, "the %s is %d; a frame holds at most %d registers of each kind", role,
                  value, MOST_SAVED_REGISTERS);
  case OPERAND_NUMBER:
    return !operand->limit || value < operand->limit ||
           reject(check, "the %s is %d, which is outside 0 to %u", role, value, operand->limit - 1);
  default: return true;
  }
}

static bool check_operands(const Check *check, const OpcodeInfo *info) {
  Instruction *instruction = check->instruction;
  for (const Operand *const *at = info->operands->listing; *at; at++) {
    const Operand *operand = *at;
    if (operand_has_field(operand) &&
        !check_field(check, operand, operand_get(operand, instruction)))
      return false;
    bool has_items = operand->kind == OPERAND_ELEMENTS || operand->kind == OPERAND_NUMBERS;
    if (has_items && !instruction->items)
      instruction->items = g_array_new(false, false, sizeof(int32_t));
  }
  return true;
}

static bool check_prefixes(const Check *check, const OpcodeInfo *info) {
  uint32_t prefixes = check->instruction->prefixes, refused = prefixes & ~info->prefixes;
  if (refused)
    return reject(check, "%s does not take prefix 2F-%d", info->name, __builtin_ctz(refused));
  if ((info->op == OP_LMEM || info->op == OP_SMEM) && __builtin_popcount(prefixes) > 1)
    return reject(check, "%s takes only one prefix at a time", info->name);
  return true;
}

static bool check_condition(const Check *check) {
  if (check->index + 1 == program_length(check->program))
    return reject(check, "CND needs an instruction after it");
  Opcode next = program_at(check->program, check->index + 1)->op;
  if (next == OP_NOP || next == OP_LB || next == OP_CND || next == OP_DATA || next == OP_REM ||
      is_word_instruction(next))
    return reject(check, "CND cannot come before %s", opcode_info(next)->name);
  return true;
}

static bool define_label(const Check *check) {
  int *at = &check->program->label_at[check->instruction->label];
  if (*at >= 0)
    return reject_label(check, "is defined twice");
  *at = check->index;
  return true;
}

// The opt 1 labels just before a DATA are its names. Remarks do not come between them.
static void name_data(Program *program, int *named, int data) {
  for (int i = data - 1; i >= 0; i--) {
    const Instruction *before = program_at(program, i);
    if (before->op == OP_LB && before->opt == 1)
      named[before->label] = data;
    else if (before->op != OP_REM)
      break;
  }
}

static bool check_data(const Check *check) {
  const Instruction *data = check->instruction;
  if (!type_is_integer(data->type))
    return reject(check, "DATA needs an integer type (%d to %d), not type %d", TYPE_SINT8,
                  TYPE_LAST_INTEGER, data->type);
  for (guint i = 0; i < data->items->len; i++) {
    int32_t element = g_array_index(data->items, int32_t, i);
    if (type_extend(data->type, element) != element)
      return reject(check, "element %u is %d, which does not fit %s", i, element,
                    type_name(data->type));
  }
  name_data(check->program, check->program->data_at, check->index);
  return true;
}

// An object's WINITs and WLINKs follow it at once, in the order of their positions.
static bool check_object(const Check *check) {
  Program *program = check->program;
  const Instruction *object = check->instruction;
  name_data(program, program->object_at, check->index);
  int free_from = 0;
  for (int i = check->index + 1; is_initialiser_at(program, i); i++) {
    Instruction *word = program_at(program, i);
    int room = object->constant - (word->op == OP_WLINK ? 3 : 0);
    if (word->mode % 4 || word->mode < free_from || word->mode >= room)
      return reject(
          &(Check){program, i, word, check->error, check->locator},
          "the position must be a multiple of 4, inside the object and after the last one");
    free_from = word->mode + 4;
  }
  return true;
}

static bool check_initialiser(const Check *check) {
  int before = check->index - 1;
  return (before >= 0 && (program_at(check->program, before)->op == OP_WOBJECT ||
                          is_initialiser_at(check->program, before))) ||
         reject(check, "WINIT and WLINK must follow a WOBJECT");
}

static bool check_device(const Check *check) {
  const Program *program = check->program;
  const Device *device = device_of_remark(check->instruction);
  if (!device)
    return reject(check, "there is no such device; there are " DEVICE_NAMES);
  int next = MIN(check->index + 1, program_length(program) - 1);
  const Instruction *in = program_at(program, next);
  int bytes = device_bytes(program, next);
  if (in->op == OP_WOBJECT && in->mode == OBJECT_OWN)
    return reject(check, "the device %s exists only once, so it is no own object", device->name);
  return ((in->op == OP_DATA ? in->type == TYPE_SINT32 : in->op == OP_WOBJECT) && bytes > 0 &&
          bytes % 4 == 0 && bytes <= 4 * device->words && !is_initialiser_at(program, next + 1)) ||
         reject(check, "the device %s takes from 1 to %d words of SINT32", device->name,
                device->words);
}

static bool check_word_access(const Check *check) {
  int type = check->instruction->type;
  return (type >= TYPE_SINT8 && type <= TYPE_UINT32) ||
         reject(check, "a word instruction accesses 8, 16 or 32 bits, not type %d", type);
}

static bool check_compartment(const Check *check) {
  Program *program = check->program;
  if (check->instruction->mode != program->compartment_count)
    return reject(check, "compartments count up from 1, so this must be number %d",
                  program->compartment_count);
  program->compartment_at[program->compartment_count++] = check->index;
  return true;
}

static bool check_grant(const Check *check) {
  const Program *program = check->program;
  int own = compartment_of(program, check->index), value = check->instruction->constant;
  if (own == MAIN_COMPARTMENT)
    return reject(check, "the main compartment has every power and no limit, so it takes no grant");
  switch (check->instruction->mode) {
  case GRANT_RESTART:
    return (value > MAIN_COMPARTMENT && value < program->compartment_count && value != own) ||
           reject(check, "compartment %d cannot be restarted from here", value);
  case GRANT_HANDLERS:
    return handlers_compartment(program) == own ||
           reject(check, "only one compartment can have the handlers");
  case GRANT_THREADS:
    return (value >= 0 && value <= HIGHEST_PRIORITY) ||
           reject(check, "a priority is from 0 to %d", HIGHEST_PRIORITY);
  case GRANT_CALL:
    return (value > 0 && value <= UINT16_MAX) || reject(check, "there is no such system call");
  default: return value >= 0 || reject(check, "a limit cannot be negative");
  }
}

static bool check_instruction(const Check *check) {
  const Instruction *instruction = check->instruction;
  const OpcodeInfo *info = opcode_info(instruction->op);
  if (!info)
    return reject(check, "unknown opcode %02X", instruction->op);
  if (!check_operands(check, info) || !check_prefixes(check, info))
    return false;
  check->program->has_wide |= has_wide_width(instruction);
  switch (instruction->op) {
  case OP_LIMM:
    return !instruction->items || instruction->bit > 32 ||
           reject(check, "the constant has more than 32 bits, and the width is %d",
                  instruction->bit);
  case OP_PLMEM:
  case OP_PSMEM:
    return instruction->type == TYPE_VPTR || reject(check, "the type of %s is VPTR", info->name);
  case OP_LB: return define_label(check);
  case OP_CND: return check_condition(check);
  case OP_REM: return instruction->value != REMARK_DEVICE || check_device(check);
  case OP_DATA: return check_data(check);
  case OP_WLOAD ... OP_WPUT: return check_word_access(check);
  case OP_WFRAME:
    return (instruction->constant >= -LARGEST_FRAME && instruction->constant <= LARGEST_FRAME &&
            instruction->constant % 4 == 0) ||
           reject(check, "a frame has at most %d bytes, in whole words", LARGEST_FRAME);
  case OP_WOBJECT: return check_object(check);
  case OP_WINIT:
  case OP_WLINK: return check_initialiser(check);
  case OP_WENTRY: name_data(check->program, check->program->object_at, check->index); return true;
  case OP_WCOMPARTMENT: return check_compartment(check);
  case OP_SBX: return instruction->b == R3F || reject(check, "SBX takes its count only from R3F");
  default: return true;
  }
}

// These are all that a handler needs, and none of them computes with a register.
static bool is_for_interrupts(const Program *program, const Instruction *in) {
  return in->op == OP_WADDR
             ? program->object_at[in->label] < 0
             : in->op == OP_WRUNTIME && (in->mode == SERVICE_HANDLE || in->mode == SERVICE_WAIT);
}

static bool check_reference(const Check *check) {
  const Program *program = check->program;
  const Instruction *instruction = check->instruction;
  Opcode op = instruction->op;
  bool jumps = instruction_jumps(instruction) || op == OP_WENTRY;
  if (program->has_wide && is_word_instruction(op) && !is_for_interrupts(program, instruction))
    return reject(check, "word instructions and integers of more than 32 bits cannot be mixed");
  if (op == OP_WGRANT)
    return check_grant(check);
  if (op == OP_LB || !opcode_has_label(op))
    return true;
  int target = program->label_at[instruction->label];
  if (target < 0)
    return reject_label(check, "is not defined");
  bool is_array = program->data_at[instruction->label] >= 0;
  bool is_object = program->object_at[instruction->label] >= 0;
  bool is_entry = names_entry(program, instruction->label);
  if (!is_entry && compartment_of(program, target) != compartment_of(program, check->index))
    return reject_label(check, "belongs to another compartment, and is no entry");
  if (jumps && (is_array || is_object))
    return reject_label(check, "names data, so it cannot be jumped to");
  if (op == OP_PLIMM ? is_object : is_array)
    return reject_label(
        check, "names the wrong kind of data: PLIMM takes a DATA, and word instructions a WOBJECT");
  if (op == OP_WLINK && (!is_object || is_entry) && instruction->constant)
    return reject_label(check, "names code, so no offset can be added to it");
  if (!jumps && program_at(program, target)->opt == 0)
    return reject_label(check, "has opt 0, so no pointer can point to it");
  return true;
}

static bool check_all(Program *program, bool (*passes)(const Check *), Locator locator,
                      GError **error) {
  for (int i = 0; i < program_length(program); i++)
    if (!passes(&(Check){program, i, program_at(program, i), error, locator}))
      return false;
  return true;
}

static void choose_start_labels(Program *program) {
  size_t found = 0;
  for (int label = 0; label < program->label_count && found < G_N_ELEMENTS(program->start_label);
       label++)
    if (program->data_at[label] >= 0 && !compartment_of(program, program->data_at[label]))
      program->start_label[found++] = label;
}

bool program_verify_located(Program *program, Locator locator, GError **error) {
  for (int label = 0; label < program->label_count; label++)
    program->label_at[label] = program->data_at[label] = program->object_at[label] = -1;
  memset(program->start_label, -1, sizeof program->start_label);
  program->has_wide = false;
  program->compartment_count = 1;
  if (program_length(program) == 0)
    return fail(error, program_name(program), "the program has no instructions");
  if (!check_all(program, check_instruction, locator, error) ||
      !check_all(program, check_reference, locator, error))
    return false;
  choose_start_labels(program);
  return true;
}

bool program_verify(Program *program, GError **error) {
  return program_verify_located(program, (Locator){0}, error);
}
