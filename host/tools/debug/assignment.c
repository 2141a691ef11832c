#include "tools/debug/assignment.h"

#include "tools/debug/c_expression.h"
#include "tools/debug/c_format.h"
#include <inttypes.h>
#include <string.h>

static bool refuse_frame(GError **error) {
  return debugger_fail(error,
                       "The program never takes that address, so there is no pointer to it.");
}

static bool is_constant(const Debuggee *d, int index) {
  for (int depth = 0; depth < DEEPEST_TYPE; depth++) {
    const CType *type = C_AT(d->c, types, CType, index);
    if (type->kind == C_QUALIFIED && g_str_equal(c_name(d->c, type->name), "const"))
      return true;
    if (type->kind != C_QUALIFIED && type->kind != C_TYPEDEF && type->kind != C_ARRAY)
      break;
    index = type->target;
  }
  return false;
}

static CValue byte_of(const Debuggee *d, const CValue *value, int at) {
  return c_part(*value, c_basic_type(d, C_UNSIGNED, 1), at);
}

static int bytes_of(const Debuggee *d, const CValue *value) {
  return value->bits ? (value->bit + value->bits + 7) / 8 : c_plain_type(d, value->type).size;
}

static bool check_target(const Debuggee *d, const CValue *target, GError **error) {
  if (target->is_copy || !target->is_in_memory)
    return debugger_fail(error, "That is no variable, or the program keeps it in a register. "
                                "Compile with -O0 -g; see 'Changing a value' in the manual.");
  if (is_constant(d, target->type))
    return debugger_fail(error, "That is const.");
  for (int end = 0; end < 2; end++) {
    CValue byte = byte_of(d, target, end * (bytes_of(d, target) - 1));
    Absence absence = c_read(d, &byte).absence;
    if (absence)
      return debugger_fail(error, "The place to change is %s.", c_absence_text(absence));
  }
  return true;
}

// Changes the bits of the mask in one byte.
static bool write_byte(const Debuggee *d, const CValue *target, int at, uint8_t bits,
                       uint8_t mask) {
  Cell pointer = cell_advance(target->pointer, at), word = {0};
  uint32_t shift = pointer.address % 4 * 8;
  d->halt->read_word(d->halt, pointer, &word);
  return d->halt->write_word(d->halt, pointer,
                             (Cell){32, .value = (word.value & ~((uint32_t)mask << shift)) |
                                                 (uint32_t)(bits & mask) << shift});
}

static bool refuse_place(GError **error) {
  return debugger_fail(error, "That memory cannot be written.");
}

static bool write_number(const Debuggee *d, const CValue *target, uint64_t bits, GError **error) {
  int width = target->bits ? MIN(target->bits, 64) : 8 * CLAMP(bytes_of(d, target), 1, 8);
  unsigned __int128 all = (unsigned __int128)bits << target->bit;
  unsigned __int128 mask = (unsigned __int128)(UINT64_MAX >> (64 - width)) << target->bit;
  for (int at = 0; mask; at++, all >>= 8, mask >>= 8)
    if (!write_byte(d, target, at, (uint8_t)all, (uint8_t)mask))
      return refuse_place(error);
  return true;
}

static bool write_pointer(const Debuggee *d, const CValue *target, Cell pointer, GError **error) {
  PointerState bounds = pointer.pointer;
  if (!bounds.kind)
    return pointer.value ? debugger_fail(error, "A pointer cannot be made from a number.")
                         : write_number(d, target, 0, error);
  if (bounds.kind == POINTER_DATA && (bounds.index < 0 || bounds.index > bounds.count))
    return debugger_fail(error, "That pointer is outside its object.");
  if (target->pointer.address % 4)
    return debugger_fail(error, "A pointer can be kept only in an aligned word.");
  return d->halt->write_word(d->halt, target->pointer, pointer) || refuse_frame(error);
}

static bool write_text(const Debuggee *d, const CValue *target, const char *quoted,
                       GError **error) {
  g_autofree char *spelling = g_strndup(quoted + 1, strlen(quoted) - 2);
  size_t backslashes = 0;
  for (size_t end = strlen(spelling); backslashes < end && spelling[end - backslashes - 1] == '\\';)
    backslashes++;
  if (backslashes % 2)
    return debugger_fail(error, "The text has no closing quote.");
  g_autofree char *text = g_strcompress(spelling);
  int length = (int)strlen(text), room = bytes_of(d, target);
  if (length > room)
    return debugger_fail(error, "The text has %d bytes, and the array only %d.", length, room);
  for (int at = 0; at < room; at++) {
    CValue byte = byte_of(d, target, at);
    uint8_t wanted = at < length ? text[at] : 0;
    if (c_read(d, &byte).bits != wanted && !write_byte(d, target, at, wanted, UINT8_MAX))
      return refuse_place(error);
  }
  return true;
}

// All is read first, as the two may overlap. Whole words keep their pointers.
static bool copy_aggregate(const Debuggee *d, const CValue *target, const CValue *source,
                           GError **error) {
  g_autofree char *wanted = c_type_name(d, target->type);
  CType to = c_plain_type(d, target->type), from = c_plain_type(d, source->type);
  if (memcmp(&to, &from, sizeof to) != 0)
    return debugger_fail(error, "That takes another %s.", wanted);
  int each = to.size % 4 || target->pointer.address % 4 ? 1 : 4;
  g_autoptr(GArray) parts = g_array_new(false, false, sizeof(CScalar));
  for (int at = 0; at < to.size; at += each) {
    CValue part = c_part(*source, c_basic_type(d, C_UNSIGNED, each), at);
    CScalar read = c_read(d, &part);
    if (read.absence)
      return debugger_fail(error, "A value that is needed is %s.", c_absence_text(read.absence));
    g_array_append_val(parts, read);
  }
  for (int i = 0; i < (int)parts->len; i++) {
    CScalar part = g_array_index(parts, CScalar, i);
    if (each == 4 ? !d->halt->write_word(d->halt, cell_advance(target->pointer, 4 * (int64_t)i),
                                         part.cell)
                  : !write_byte(d, target, i, (uint8_t)part.bits, UINT8_MAX))
      return refuse_place(error);
  }
  return true;
}

static bool assign_in_c(const Debuggee *d, Scope scope, const CValue *target, const char *source,
                        GError **error) {
  CType type = c_plain_type(d, target->type);
  CValue value;
  if (!check_target(d, target, error))
    return false;
  if (type.kind == C_ARRAY && c_plain_type(d, type.target).size == 1 && *source == '"' &&
      g_str_has_suffix(source + 1, "\""))
    return write_text(d, target, source, error);
  if (c_is_aggregate(type.kind))
    return c_evaluate(d, scope, source, &value, error) && copy_aggregate(d, target, &value, error);
  if (!c_evaluate_as(d, scope, source, target->type, &value, error))
    return false;
  CScalar scalar = c_read(d, &value);
  return type.kind == C_POINTER ? write_pointer(d, target, scalar.cell, error)
                                : write_number(d, target, scalar.bits, error);
}

static bool find_integer(const Debuggee *d, Scope scope, const char *source, int bits,
                         bool is_signed, Cell *cell, GError **error) {
  CValue value;
  if (!c_evaluate_as(d, scope, source, c_basic_type(d, C_SIGNED, 8), &value, error))
    return false;
  int64_t number = (int64_t)c_read(d, &value).bits,
          least = is_signed ? -(INT64_C(1) << (bits - 1)) : 0;
  cell->value = (uint32_t)number;
  return (number >= least && number < least + (INT64_C(1) << bits)) ||
         debugger_fail(error, "%" PRId64 " does not fit %d bits.", number, bits);
}

static bool find_pointer(const Debuggee *d, Scope scope, const char *source, Cell *cell,
                         GError **error) {
  Value value;
  if (!value_evaluate(d, scope, source, &value, error))
    return false;
  *cell = value.kind == VALUE_REGISTER ? value.reg.cell : (Cell){0};
  if (value.kind == VALUE_ELEMENTS && value.elements.count == 1)
    element_read(d, value.elements.pointer, value.elements.first, cell);
  else if (value.kind == VALUE_ELEMENTS)
    *cell = value.elements.pointer;
  return (cell->pointer.kind == POINTER_DATA && cell->pointer.type) ||
         debugger_fail(error, "That takes a pointer to live data, or a data label.");
}

static bool assign_element(const Debuggee *d, Scope scope, const Value *target, const char *source,
                           GError **error) {
  Cell pointer = target->elements.pointer, cell = {.bit = 32};
  int type = pointer.pointer.type;
  int64_t offset = target->elements.first;
  if (target->elements.count != 1)
    return debugger_fail(error, "Name one element, as in %s[0].", target->elements.name);
  if (type == TYPE_VPTR
          ? !find_pointer(d, scope, source, &cell, error)
          : !find_integer(d, scope, source, type_is_integer(type) ? type_bits(type) : 32,
                          type_is_signed(type), &cell, error))
    return false;
  return (type_name(type)
              ? d->halt->write_element(d->halt, pointer, offset, cell)
              : d->halt->write_word(d->halt, cell_advance(pointer, 4 * offset), cell)) ||
         refuse_place(error);
}

// What a caller will get back from a frame is not in the register now.
static bool check_register(const Debuggee *d, Scope scope, const Register *reg, GError **error) {
  if (seen_activity(d) != d->halted)
    return debugger_fail(error, "Only the thread that paused can have its registers changed.");
  if (reg->cell.bit > 32 || (reg->bank != 'F' && reg->number == R3F))
    return debugger_fail(error, "A wide integer, R3F and P3F cannot be changed.");
  int own, end;
  frame_entries(d, scope.frame, &own, &end);
  RegisterFile registers;
  for (int index = 0; index < own; index++) {
    SavedEntry entry = d->halt->restore(d->halt, index, &registers);
    uint64_t saved = reg->bank == 'R'   ? entry.integers
                     : reg->bank == 'P' ? entry.pointers
                                        : entry.reals;
    if (saved >> reg->number & 1)
      return debugger_fail(error, "An inner call has saved that register; finish it first.");
  }
  return true;
}

static bool find_real(const Debuggee *d, Scope scope, const char *source, RealState *real,
                      GError **error) {
  CValue value;
  real->bit = real->bit ? real->bit : 64;
  if (!c_evaluate_as(d, scope, source, c_basic_type(d, C_REAL, real->bit / 8), &value, error))
    return false;
  real->value = c_real(c_read(d, &value), real->bit / 8);
  return true;
}

// A register keeps its width, and one that is undefined gets 32 bits, or 64 for a float.
static bool assign_register(const Debuggee *d, Scope scope, Register *reg, const char *source,
                            GError **error) {
  Cell cell = {.bit = reg->cell.bit ? reg->cell.bit : 32};
  RealState real = reg->real;
  int bits = d->is_fast || cell.bit == UNKNOWN_BITS ? 32 : cell.bit;
  if (!check_register(d, scope, reg, error) ||
      !(reg->bank == 'R'   ? find_integer(d, scope, source, bits, true, &cell, error)
        : reg->bank == 'P' ? find_pointer(d, scope, source, &cell, error)
                           : find_real(d, scope, source, &real, error)))
    return false;
  return d->halt->write_register(d->halt, reg->bank, reg->number, cell, real)
             ? register_read(d, scope.frame, reg, error)
             : debugger_fail(error, "The program never names that register.");
}

bool value_assign(const Debuggee *d, Scope scope, Value *target, const char *source,
                  GError **error) {
  g_autofree char *text = g_strstrip(g_strdup(source));
  switch (target->kind) {
  case VALUE_REGISTER: return assign_register(d, scope, &target->reg, text, error);
  case VALUE_ELEMENTS: return assign_element(d, scope, target, text, error);
  default: return assign_in_c(d, scope, &target->of_c, text, error);
  }
}

// The target, the operator before the = and the source, from 1 on; or NULL.
static char **split(const char *text) {
  g_autoptr(GRegex) form = g_regex_new("^\\s*([^=']*?[^=\\s!<>])\\s*([-+*/%&|^]|<<|>>|)=(?!=)(.*)$",
                                       G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  return g_regex_match(form, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
}

char *assignment_target(const char *text) {
  g_auto(GStrv) parts = split(text);
  return parts ? g_strdup(parts[1]) : NULL;
}

bool value_execute(const Debuggee *d, Scope scope, const char *text, Value *value, GError **error) {
  g_auto(GStrv) parts = split(text);
  if (!parts)
    return value_evaluate(d, scope, text, value, error);
  g_autofree char *source = *parts[2]
                                ? g_strdup_printf("(%s) %s (%s)", parts[1], parts[2], parts[3])
                                : g_strdup(parts[3]);
  return value_evaluate(d, scope, parts[1], value, error) &&
         value_assign(d, scope, value, source, error);
}
