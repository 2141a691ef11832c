#include "tools/debug/c_format.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_ELEMENTS = 200, LEAST_REPEATS = 10, MOST_PARTS = 1 << 18, MOST_PARAMETERS = 100 };
enum { SUMMARY_PARTS = 16 };

typedef struct {
  const Debuggee *d;
  char letter;
  int parts; // that may still be visited
} Printer;

const char *c_absence_text(Absence absence) {
  static const char *const texts[] = {
      "", "<optimized out>", "<freed>", "<out of bounds>", "<not memory>", "<no value>"};
  return texts[absence];
}

// The first that matches a type is its name.
static const struct {
  const char *name;
  CKind kind;
  int size;
} basic_types[] = {{"void", C_VOID, 0},
                   {"_Bool", C_BOOL, 1},
                   {"signed char", C_SIGNED, 1},
                   {"unsigned char", C_UNSIGNED, 1},
                   {"char", C_SIGNED, 1},
                   {"short", C_SIGNED, 2},
                   {"unsigned short", C_UNSIGNED, 2},
                   {"int", C_SIGNED, 4},
                   {"unsigned int", C_UNSIGNED, 4},
                   {"unsigned", C_UNSIGNED, 4},
                   {"long", C_SIGNED, 4},
                   {"unsigned long", C_UNSIGNED, 4},
                   {"long long", C_SIGNED, 8},
                   {"unsigned long long", C_UNSIGNED, 8},
                   {"float", C_REAL, 4},
                   {"double", C_REAL, 8}};

static const char *basic_name(CType type) {
  for (size_t i = 0; i < G_N_ELEMENTS(basic_types); i++)
    if ((int)basic_types[i].kind == type.kind &&
        (basic_types[i].size == type.size || type.kind == C_VOID))
      return basic_types[i].name;
  return "{...}";
}

// `text` holds the declarator so far, and gets all that goes round it.
static void declare(Printer *p, GString *text, int index, int depth) {
  const CInfo *info = p->d->c;
  CType type =
      depth < DEEPEST_TYPE && p->parts-- > 0 ? *C_AT(info, types, CType, index) : (CType){0};
  const char *name = c_name(info, type.name);
  if (*text->str == '*' && (type.kind == C_ARRAY || type.kind == C_FUNCTION))
    g_string_append_c(g_string_prepend_c(text, '('), ')');
  if (type.kind == C_POINTER) {
    g_string_prepend_c(text, '*');
  } else if (type.kind == C_ARRAY) {
    g_string_append_printf(text, type.length < 0 ? "[]" : "[%d]", type.length);
  } else if (type.kind == C_FUNCTION) {
    g_string_append(text, type.members ? "(" : "(void");
    for (int i = 0; i < MIN(type.members, MOST_PARAMETERS); i++) {
      g_autoptr(GString) each = g_string_new(NULL);
      int parameter = C_AT(info, members, CMember, type.first_member + i)->type;
      declare(p, each, parameter, depth + 1);
      g_string_append_printf(text, "%s%s", i ? ", " : "", parameter ? each->str : "...");
    }
    g_string_append_c(text, ')');
  } else if (type.kind != C_QUALIFIED || C_AT(info, types, CType, type.target)->kind == C_POINTER) {
    g_string_prepend(text, text->len ? " " : "");
    g_string_prepend(text, *name ? name : basic_name(type));
    g_string_prepend(text, type.kind == C_STRUCT      ? "struct "
                           : type.kind == C_UNION     ? "union "
                           : type.kind == C_ENUM      ? "enum "
                           : type.kind == C_QUALIFIED ? " "
                                                      : "");
    if (type.kind != C_QUALIFIED)
      return;
    name = "";
  }
  declare(p, text, type.target, depth + 1);
  if (type.kind == C_QUALIFIED && *name)
    g_string_prepend(g_string_prepend_c(text, ' '), name);
}

char *c_type_name(const Debuggee *d, int type) {
  GString *text = g_string_new(NULL);
  declare(&(Printer){d, .parts = MOST_PARAMETERS}, text, type, 0);
  return g_string_free(text, false);
}

int c_type_named(const Debuggee *d, const char *name) {
  for (int type = 0; type < (int)d->own_types; type++) {
    g_autofree char *own = c_type_name(d, type);
    if (g_str_equal(own, name))
      return type;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(basic_types); i++)
    if (g_str_equal(basic_types[i].name, name))
      return c_basic_type(d, basic_types[i].kind, basic_types[i].size);
  return -1;
}

static void append_character(GString *out, uint8_t byte, char quote) {
  static const char escaped[] = "\a\b\f\n\r\t\v", letters[] = "abfnrtv";
  const char *known = byte ? strchr(escaped, byte) : NULL;
  if (known || byte == '\\' || byte == (uint8_t)quote)
    g_string_append_printf(out, "\\%c", known ? letters[known - escaped] : byte);
  else
    g_string_append_printf(out, g_ascii_isprint(byte) ? "%c" : "\\%03o", byte);
}

static bool is_text(const Printer *p, int element) {
  CType type = c_plain_type(p->d, element);
  return type.size == 1 && (type.kind == C_SIGNED || type.kind == C_UNSIGNED) && !p->letter;
}

static CScalar byte_of(const Printer *p, const CValue *text, int64_t index) {
  CValue byte = c_part(*text, c_basic_type(p->d, C_UNSIGNED, 1), index);
  return c_read(p->d, &byte);
}

// A `length` of -1 is for a string that ends with a zero. An array is shown without its last zeros.
static void append_text(GString *out, const Printer *p, const CValue *text, int64_t length) {
  CScalar byte = byte_of(p, text, 0);
  bool is_cut = length > MOST_ELEMENTS;
  length = MIN(length, MOST_ELEMENTS);
  for (CScalar last; length > 0 && !(last = byte_of(p, text, length - 1)).absence && !last.bits;)
    length--;
  if (!byte.absence)
    g_string_append_c(out, '"');
  int64_t count = 0;
  for (; !byte.absence && (length < 0 ? byte.bits && count < MOST_ELEMENTS : count < length);
       byte = byte_of(p, text, ++count))
    append_character(out, byte.bits, '"');
  g_string_append(out, count || !byte.absence ? "\"" : "");
  if (byte.absence && count != length)
    g_string_append(out, c_absence_text(byte.absence));
  else if (is_cut || (length < 0 && byte.bits))
    g_string_append(out, "...");
}

static void append_pointer(GString *out, const Printer *p, Cell cell, int target) {
  const Debuggee *d = p->d;
  PointerState pointer = cell.pointer;
  g_string_append_printf(out, "0x%x", pointer.kind ? cell.address : cell.value);
  if (pointer.kind == POINTER_DATA)
    g_string_append_printf(
        out, " <byte %" PRId64 " of %" PRId64 "%s>", pointer.index, pointer.count,
        pointer.index < 0 || pointer.index > pointer.count ? ", out of bounds" : "");
  else if (pointer.kind == POINTER_CODE && cell.instruction >= 0)
    g_string_append_printf(
        out, " <%s>",
        function_numbered(&d->functions, function_owning(&d->functions, cell.instruction))->name);
  else if (cell.value)
    g_string_append(out, pointer.kind == POINTER_DEAD ? " <freed>" : " <not a pointer>");
  if (pointer.kind == POINTER_DATA && pointer.index >= 0 && pointer.index < pointer.count &&
      is_text(p, target))
    append_text(g_string_append_c(out, ' '), p, &(CValue){.is_in_memory = true, .pointer = cell},
                -1);
}

static const char *enumerator_of(const CInfo *info, CType type, uint64_t bits) {
  for (int i = 0; type.kind == C_ENUM && i < type.members; i++) {
    const CMember *member = C_AT(info, members, CMember, type.first_member + i);
    if (member->position == (int32_t)bits)
      return c_name(info, member->name);
  }
  return type.kind == C_BOOL && bits <= 1 ? (bits ? "true" : "false") : NULL;
}

static void append_scalar(GString *out, const Printer *p, CType type, CScalar scalar) {
  int unused = 64 - 8 * CLAMP(type.size, 1, 8);
  uint64_t bits = scalar.bits << unused >> unused;
  const char *name = enumerator_of(p->d->c, type, scalar.bits);
  if (p->letter == 'x' || p->letter == 'o' || p->letter == 'u') {
    g_string_append_printf(out,
                           p->letter == 'x'   ? "0x%" PRIx64
                           : p->letter == 'o' ? "%#" PRIo64
                                              : "%" PRIu64,
                           bits);
  } else if (p->letter == 't') {
    for (int bit = 63 - __builtin_clzll(bits | 1); bit >= 0; bit--)
      g_string_append_c(out, bits >> bit & 1 ? '1' : '0');
  } else if (type.kind == C_REAL) {
    g_string_append_printf(out, "%.*g", type.size == 4 ? 9 : 17, c_real(scalar, type.size));
  } else if (type.kind == C_POINTER && !p->letter) {
    append_pointer(out, p, scalar.cell, type.target);
  } else if (name && !p->letter) {
    g_string_append(out, name);
  } else {
    g_string_append_printf(out, type.kind == C_UNSIGNED ? "%" PRIu64 : "%" PRId64, scalar.bits);
    if (p->letter == 'c' || (type.size == 1 && !p->letter)) {
      append_character(g_string_append(out, " '"), bits, '\'');
      g_string_append_c(out, '\'');
    }
  }
}

static void append_value(GString *out, Printer *p, const CValue *value, int depth);

static void append_run(GString *out, const GString *text, int64_t count, int *shown) {
  for (int64_t i = 0; i < (count < LEAST_REPEATS ? count : 1); i++)
    g_string_append_printf(out, "%s%s", (*shown)++ ? ", " : "", text->str);
  if (count >= LEAST_REPEATS)
    g_string_append_printf(out, " <repeats %" PRId64 " times>", count);
}

static void append_elements(GString *out, Printer *p, const CValue *array, int depth) {
  int shown = 0;
  int64_t length = c_part_count(p->d, array), index = 0, repeats = 0;
  g_autoptr(GString) last = g_string_new(NULL);
  g_autoptr(GString) text = g_string_new(NULL);
  for (; index < length && shown < MOST_ELEMENTS && p->parts > 0; index++, repeats++) {
    CValue part = c_part_numbered(p->d, array, index);
    append_value(g_string_truncate(text, 0), p, &part, depth + 1);
    if (g_string_equal(text, last))
      continue;
    append_run(out, last, repeats, &shown);
    g_string_assign(last, text->str);
    repeats = 0;
  }
  append_run(out, last, repeats, &shown);
  g_string_append(out, index == length ? "" : "...");
}

static void append_members(GString *out, Printer *p, const CValue *value, int depth) {
  CType type = c_plain_type(p->d, value->type);
  int i = 0;
  for (; i < type.members && p->parts > 0; i++) {
    const CMember *member = C_AT(p->d->c, members, CMember, type.first_member + i);
    const char *name = c_name(p->d->c, member->name);
    CValue part = c_member(*value, member);
    g_string_append_printf(out, "%s%.200s%s", i ? ", " : "", name, *name ? " = " : "");
    append_value(out, p, &part, depth + 1);
  }
  g_string_append(out, i < type.members ? "..." : "");
}

static void append_value(GString *out, Printer *p, const CValue *value, int depth) {
  CType type = c_plain_type(p->d, value->type);
  CScalar first = byte_of(p, value, 0), scalar = c_read(p->d, value);
  bool is_lost = value->is_in_memory ? type.size && first.absence : !value->known;
  p->parts--;
  if (!c_is_aggregate(type.kind) && !scalar.absence) {
    append_scalar(out, p, type, scalar);
  } else if (is_lost || !c_is_aggregate(type.kind)) {
    g_string_append(out, c_absence_text(is_lost ? first.absence : scalar.absence));
  } else if (type.kind == C_ARRAY && is_text(p, type.target) && c_part_count(p->d, value) > 0) {
    append_text(out, p, value, c_part_count(p->d, value));
  } else if (depth == DEEPEST_TYPE) {
    g_string_append(out, "{...}");
  } else {
    g_string_append_c(out, '{');
    (type.kind == C_ARRAY ? append_elements : append_members)(out, p, value, depth);
    g_string_append_c(out, '}');
  }
}

void c_append_value(GString *out, const Debuggee *d, const CValue *value, char letter) {
  append_value(out, &(Printer){d, letter, MOST_PARTS}, value, 0);
}

void c_append_summary(GString *out, const Debuggee *d, const CValue *value, char letter) {
  append_value(out, &(Printer){d, letter, SUMMARY_PARTS}, value, 0);
}
