#include "tools/debug/c_expression.h"

#include "program/opcode.h"
#include "tools/debug/c_format.h"
#include "tools/debug/c_variables.h"
#include "tools/debug/registers.h"
#include <string.h>

enum { DEEPEST_EXPRESSION = 100, MOST_REPEATS = 1 << 16 };

typedef struct {
  const Debuggee *d;
  Scope scope;
  const char *at;
  char *mistake; // the first
  int depth;
  bool is_skipping; // the other side of && or || has decided
  bool needs_frame;
} Parser;

// An operand after C's promotions.
typedef struct {
  CType type;
  int index; // of that type
  int64_t integer;
  double real;
  Cell cell;
} Number;

G_GNUC_PRINTF(2, 3) static CValue complain(Parser *p, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  p->mistake = p->mistake ? p->mistake : g_strdup_vprintf(format, arguments);
  va_end(arguments);
  p->at = "";
  return (CValue){0};
}

static bool take(Parser *p, const char *token) {
  p->at += strspn(p->at, " \t");
  bool is_there = g_str_has_prefix(p->at, token);
  p->at += is_there ? strlen(token) : 0;
  return is_there;
}

static char *take_name(Parser *p) {
  take(p, "");
  size_t length = strspn(p->at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$");
  p->at += length;
  return g_strndup(p->at - length, length);
}

static CValue integer(const Parser *p, int64_t value) {
  return c_from_bits(c_basic_type(p->d, C_SIGNED, value == (int32_t)value ? 4 : 8), value);
}

static CValue real(const Parser *p, double value) {
  return c_from_bits(c_basic_type(p->d, C_REAL, 8), real_to_bits(REAL_DOUBLE, value));
}

static int pointer_to(const Parser *p, int type) {
  return c_add_type(p->d, (CType){C_POINTER, .size = 4, type});
}

static CValue address_of(Parser *p, CValue value, int target) {
  if (!value.is_in_memory || value.bits)
    return complain(p, "That is not in memory, so it has no address.");
  return c_from_pointer(pointer_to(p, target), value.pointer);
}

static Number number_of(Parser *p, CValue value) {
  CType type = c_plain_type(p->d, value.type);
  if (type.kind == C_ARRAY)
    return number_of(p, address_of(p, value, type.target));
  CScalar scalar = c_read(p->d, &value);
  if (c_is_aggregate(type.kind))
    complain(p, "A structure is no number.");
  else if (scalar.absence && !p->is_skipping)
    complain(p, "A value that is needed is %s.", c_absence_text(scalar.absence));
  if (type.kind == C_REAL)
    return (Number){type, value.type, .real = c_real(scalar, type.size)};
  if (type.kind != C_POINTER && (type.size < 4 || type.kind == C_ENUM))
    type = (CType){C_SIGNED, .size = MAX(type.size, 4)};
  if (type.kind == C_POINTER && scalar.cell.pointer.kind)
    scalar.bits = scalar.cell.address;
  double as_real = type.kind == C_SIGNED ? (double)(int64_t)scalar.bits : (double)scalar.bits;
  return (Number){type, value.type, (int64_t)scalar.bits, as_real, scalar.cell};
}

static CValue element(Parser *p, CValue from, int64_t index) {
  CType type = c_plain_type(p->d, from.type);
  int64_t offset = (int64_t)(int32_t)index * c_plain_type(p->d, type.target).size;
  if (type.kind == C_ARRAY && !from.is_in_memory && (index < 0 || index >= type.length))
    return complain(p, "The index is out of bounds.");
  if (type.kind == C_ARRAY)
    return c_part(from, type.target, offset);
  if (type.kind != C_POINTER)
    return complain(p, "That is neither a pointer nor an array.");
  Cell cell = number_of(p, from).cell;
  if (cell.pointer.kind != POINTER_DATA && !p->is_skipping)
    return complain(p, "The pointer %s.",
                    cell.pointer.kind == POINTER_DEAD ? "is to something freed"
                    : cell.value                      ? "is not to any data"
                                                      : "is null");
  return (CValue){type.target, .is_in_memory = true, .pointer = cell_advance(cell, offset)};
}

// It looks into members with no name too.
static bool find_member(const Parser *p, CValue *value, const char *name, int *budget) {
  CType type = c_plain_type(p->d, value->type);
  for (int i = 0; (type.kind == C_STRUCT || type.kind == C_UNION) && i < type.members; i++) {
    const CMember *member = C_AT(p->d->c, members, CMember, type.first_member + i);
    const char *own = c_name(p->d->c, member->name);
    CValue part = c_member(*value, member);
    if (*own ? g_str_equal(own, name) : --*budget > 0 && find_member(p, &part, name, budget)) {
      *value = part;
      return true;
    }
  }
  return false;
}

static CValue member(Parser *p, CValue value) {
  g_autofree char *name = take_name(p);
  if (c_plain_type(p->d, value.type).kind == C_POINTER)
    value = element(p, value, 0);
  return find_member(p, &value, name, &(int){DEEPEST_EXPRESSION})
             ? value
             : complain(p, "There is no member called '%s'.", name);
}

static CValue named(Parser *p, const char *name) {
  const Debuggee *d = p->d;
  int variable = scope_c_variable(d, p->scope, name);
  if (variable >= 0) {
    p->needs_frame |= C_AT(d->c, variables, CVariable, variable)->scope != 0;
    return c_variable_value(d, p->scope.frame, variable);
  }
  Register reg;
  if (register_named(d, p->scope, name, &reg)) {
    g_autoptr(GError) error = NULL;
    int64_t value;
    p->needs_frame = true;
    if (!register_read(d, p->scope.frame, &reg, &error))
      return complain(p, "%s", error_cause(error));
    if (register_integer(&reg, &value))
      return integer(p, value);
    if (reg.real.bit)
      return real(p, reg.real.value);
  }
  for (int index = 0; index < (int)d->c->types->len; index++) {
    const CType *type = C_AT(d->c, types, CType, index);
    for (int i = 0; type->kind == C_ENUM && i < type->members; i++) {
      const CMember *each = C_AT(d->c, members, CMember, type->first_member + i);
      if (g_str_equal(c_name(d->c, each->name), name))
        return c_from_bits(index, each->position);
    }
  }
  if (g_strv_contains((const char *[]){"NULL", "false", "true", NULL}, name))
    return integer(p, *name == 't');
  return complain(p, "There is no register, variable or data called '%s' here.", name);
}

static CValue literal(Parser *p) {
  char *integer_end, *real_end;
  uint64_t whole = g_ascii_strtoull(p->at, &integer_end, 0);
  double fraction = g_ascii_strtod(p->at, &real_end);
  p->at = MAX(integer_end, real_end);
  size_t suffix = strspn(p->at, real_end > integer_end ? "fFlL" : "uUlL");
  bool is_unsigned = strcspn(p->at, "uU") < suffix;
  p->at += suffix;
  if (real_end > integer_end)
    return real(p, fraction);
  int size = whole > (is_unsigned ? UINT32_MAX : INT32_MAX) || suffix - is_unsigned > 1 ? 8 : 4;
  return c_from_bits(c_basic_type(p->d, is_unsigned ? C_UNSIGNED : C_SIGNED, size), whole);
}

static CValue character(Parser *p) {
  size_t length = p->at[0] == '\\' && p->at[1] ? 2 + strcspn(p->at + 2, "'") : !!*p->at;
  g_autofree char *spelling = g_strndup(p->at, length);
  p->at += length;
  if (*p->at != '\'' || g_str_has_suffix(spelling, "\\") != g_str_equal(spelling, "\\\\"))
    return complain(p, "A character is written as in 'a' or '\\n'.");
  p->at++;
  g_autofree char *meant = g_strcompress(spelling);
  return integer(p, (uint8_t)*meant);
}

static CValue binary(Parser *p, int level);

static CValue enclosed(Parser *p, const char *closer) {
  CValue value = binary(p, 0);
  return take(p, closer) ? value : complain(p, "A '%s' is missing.", closer);
}

// primary = "(" expression ")" | number | "'" character "'" | name
static CValue primary(Parser *p) {
  if (take(p, "("))
    return enclosed(p, ")");
  if (g_ascii_isdigit(*p->at))
    return literal(p);
  if (take(p, "'"))
    return character(p);
  g_autofree char *name = take_name(p);
  return *name ? named(p, name) : complain(p, "Give an expression, as in n, p->next or table[3].");
}

// postfix = primary ("[" expression "]" | "." name | "->" name)*
static CValue postfix(Parser *p) {
  for (CValue value = primary(p);;)
    if (take(p, "["))
      value = element(p, value, number_of(p, enclosed(p, "]")).integer);
    else if (take(p, ".") || take(p, "->"))
      value = member(p, value);
    else
      return value;
}

// "(" type "*"* ")". It takes nothing, and gives -1, if that is not there.
static int take_cast(Parser *p) {
  size_t length = take(p, "") && *p->at == '(' ? strcspn(p->at + 1, "*()") : 0;
  g_autofree char *wanted = g_strstrip(g_strndup(p->at + !!length, length));
  const char *stars = p->at + 1 + length;
  int type =
      !*wanted || stars[strspn(stars, "* ")] != ')' || scope_c_variable(p->d, p->scope, wanted) >= 0
          ? -1
          : c_type_named(p->d, wanted);
  if (type < 0)
    return -1;
  for (p->at = stars; take(p, "*");)
    type = pointer_to(p, type);
  take(p, ")");
  return type;
}

static CValue convert(Parser *p, Number from, int type) {
  CType to = c_plain_type(p->d, type);
  if (c_is_aggregate(to.kind))
    return complain(p, "Only a number or a pointer can be cast.");
  if (to.kind == C_REAL)
    return c_from_bits(type, real_to_bits(to.size == 4 ? REAL_SINGLE : REAL_DOUBLE, from.real));
  if (to.kind == C_BOOL)
    return c_from_bits(type, from.real != 0);
  if (from.type.kind == C_REAL)
    return c_from_bits(type, ABS(from.real) < 0x1p63 ? (int64_t)from.real : 0);
  return to.kind == C_POINTER ? c_from_pointer(type, from.cell) : c_from_bits(type, from.integer);
}

static CValue combine(Parser *p, const char *op, CValue left, CValue right);

static CValue unary(Parser *p);

static bool take_sizeof(Parser *p) {
  const char *before = p->at;
  g_autofree char *name = take_name(p);
  bool is_there = g_str_equal(name, "sizeof");
  p->at = is_there ? p->at : before;
  return is_there;
}

static CValue size_of(Parser *p) {
  bool was_skipping = p->is_skipping;
  int type = take_cast(p);
  p->is_skipping = true;
  CValue value = type < 0 ? unary(p) : (CValue){.type = type};
  p->is_skipping = was_skipping;
  p->depth--;
  CType plain = c_plain_type(p->d, value.type);
  int64_t size = plain.kind == C_ARRAY && plain.length == UNKNOWN_LENGTH
                     ? c_part_count(p->d, &value) * c_plain_type(p->d, plain.target).size
                     : plain.size;
  if (size < 0 || plain.kind == C_VOID || plain.kind == C_FUNCTION)
    return complain(p, "That has no size.");
  return c_from_bits(c_basic_type(p->d, C_UNSIGNED, 4), size);
}

// unary = ("*" | "&" | "-" | "~" | "!" | cast | "sizeof") unary | "sizeof" cast | postfix
static CValue unary(Parser *p) {
  if (++p->depth > DEEPEST_EXPRESSION)
    return complain(p, "The expression is nested too deeply.");
  if (take_sizeof(p))
    return size_of(p);
  int type = take_cast(p);
  char op = type < 0 && *p->at && strchr("*&-~!", *p->at) ? *p->at++ : '\0';
  CValue value = op || type >= 0 ? unary(p) : postfix(p);
  p->depth--;
  switch (op) {
  case '*': return element(p, value, 0);
  case '&': return address_of(p, value, value.type);
  case '-': return combine(p, "-", integer(p, 0), value);
  case '~': return combine(p, "^", integer(p, -1), value);
  case '!': return combine(p, "==", integer(p, 0), value);
  default: return type < 0 ? value : convert(p, number_of(p, value), type);
  }
}

static bool compares(const char *op) {
  return op[1] == '=' || (!op[1] && strchr("<>", *op));
}

static CValue comparison(const Parser *p, const char *op, bool is_less, bool is_equal,
                         bool is_greater) {
  return integer(p, *op == '!' ? !is_equal
                               : (op[1] && is_equal) || (*op == '<' && is_less) ||
                                     (*op == '>' && is_greater));
}

static CValue on_reals(Parser *p, const char *op, double a, double b) {
  if (compares(op))
    return comparison(p, op, (a < b), a == b, (a > b));
  if (!strchr("+-*/", *op))
    return complain(p, "'%s' takes integers.", op);
  return real(p, *op == '+' ? a + b : *op == '-' ? a - b : *op == '*' ? a * b : a / b);
}

static CValue on_integers(Parser *p, const char *op, Number left, Number right) {
  bool shifts = !compares(op) && strchr("<>", *op);
  int size = shifts ? left.type.size : MAX(left.type.size, right.type.size);
  bool is_unsigned = (left.type.kind != C_SIGNED && left.type.size == size) ||
                     (right.type.kind != C_SIGNED && right.type.size == size && !shifts);
  uint64_t mask = size < 8 ? UINT32_MAX : UINT64_MAX;
  __int128 a = is_unsigned ? (__int128)(left.integer & mask) : left.integer, result;
  __int128 b = is_unsigned ? (__int128)(right.integer & mask) : right.integer;
  if (compares(op))
    return comparison(p, op, (a < b), a == b, (a > b));
  if (strchr("/%", *op) && !b)
    return p->is_skipping ? integer(p, 0) : complain(p, "That divides by zero.");
  switch (*op) {
  case '+': result = a + b; break;
  case '-': result = a - b; break;
  case '*': result = (uint64_t)a * (uint64_t)b; break;
  case '/': result = a / b; break;
  case '%': result = a % b; break;
  case '<': result = (uint64_t)a << (b & 63); break;
  case '>': result = a >> (b & 63); break;
  default: result = *op == '&' ? a & b : *op == '|' ? a | b : a ^ b;
  }
  return c_from_bits(c_basic_type(p->d, is_unsigned ? C_UNSIGNED : C_SIGNED, size < 8 ? 4 : 8),
                     (uint64_t)result);
}

static CValue repeated(Parser *p, CValue first, int64_t count) {
  if (!first.is_in_memory || count < 1 || count > MOST_REPEATS)
    return complain(p, "'@' takes something in memory, and a count from 1 to %d.", MOST_REPEATS);
  int size = (int)MIN(count * c_plain_type(p->d, first.type).size, INT32_MAX);
  return c_part(first, c_add_type(p->d, (CType){C_ARRAY, .size = size, first.type, (int)count}), 0);
}

static CValue combine(Parser *p, const char *op, CValue left, CValue right) {
  Number b = number_of(p, right);
  if (*op == '@')
    return repeated(p, left, b.integer);
  Number a = number_of(p, left);
  int64_t each = MAX(c_plain_type(p->d, a.type.target).size, 1);
  if (a.type.kind == C_REAL || b.type.kind == C_REAL)
    return on_reals(p, op, a.real, b.real);
  if (*op == '+' && a.type.kind != C_POINTER && b.type.kind == C_POINTER)
    return combine(p, op, right, left);
  if (a.type.kind != C_POINTER || !strchr("+-", *op))
    return on_integers(p, op, a, b);
  if (b.type.kind == C_POINTER)
    return integer(p, (a.integer - b.integer) / each);
  return c_from_pointer(a.index,
                        cell_advance(a.cell, (*op == '+' ? each : -each) * (int32_t)b.integer));
}

static CValue logical(Parser *p, CValue left, int level, bool decides) {
  bool was_skipping = p->is_skipping, is_decided = (number_of(p, left).real != 0) == decides;
  p->is_skipping |= is_decided;
  bool right = number_of(p, binary(p, level + 1)).real != 0;
  p->is_skipping = was_skipping;
  return integer(p, is_decided ? decides : right);
}

// expression = unary (operator unary)*, where only operators from `level` on are taken
static CValue binary(Parser *p, int level) {
  static const struct {
    const char *op;
    int level;
  } operators[] = {{"||", 0}, {"&&", 1}, {"==", 5}, {"!=", 5}, {"<=", 6}, {">=", 6}, {"<<", 7},
                   {">>", 7}, {"|", 2},  {"^", 3},  {"&", 4},  {"<", 6},  {">", 6},  {"@", 8},
                   {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10}, {"", -1}};
  for (CValue value = unary(p);;) {
    size_t i = 0;
    for (take(p, ""); !g_str_has_prefix(p->at, operators[i].op);)
      i++;
    const char *op = operators[i].op;
    if (operators[i].level < level || !take(p, op))
      return value;
    value = operators[i].level < 2 ? logical(p, value, operators[i].level, *op == '|')
                                   : combine(p, op, value, binary(p, operators[i].level + 1));
  }
}

static bool finish(Parser *p, GError **error) {
  if (take(p, "") && *p->at)
    complain(
        p,
        "The expression ends at '%.20s'; it can hold no call, and an assignment only as its whole.",
        p->at);
  g_autofree char *mistake = p->mistake;
  return !mistake || debugger_fail(error, "%s", mistake);
}

bool c_evaluate(const Debuggee *d, Scope scope, const char *text, CValue *value, GError **error) {
  Parser p = {d, scope, .at = text};
  *value = binary(&p, 0);
  return finish(&p, error);
}

bool c_evaluate_as(const Debuggee *d, Scope scope, const char *text, int type, CValue *value,
                   GError **error) {
  Parser p = {d, scope, .at = text};
  *value = convert(&p, number_of(&p, binary(&p, 0)), type);
  return finish(&p, error);
}

bool c_test(const Debuggee *d, Scope scope, const char *text, bool *holds, GError **error) {
  Parser p = {d, scope, .at = text};
  *holds = number_of(&p, binary(&p, 0)).real != 0;
  return finish(&p, error);
}

bool c_needs_frame(const Debuggee *d, Scope scope, const char *text) {
  Parser p = {d, scope, .at = text};
  binary(&p, 0);
  finish(&p, NULL);
  return p.needs_frame;
}
