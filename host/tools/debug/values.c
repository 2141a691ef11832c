#include "tools/debug/values.h"

#include "program/print.h"
#include "tools/debug/c_expression.h"
#include <inttypes.h>
#include <string.h>

static Cell data_named(const Debuggee *d, const char *name) {
  g_autoptr(GString) spelled = g_string_new(NULL);
  for (int label = 0; label < d->program->label_count; label++) {
    if (d->program->data_at[label] < 0 && d->program->object_at[label] < 0)
      continue;
    label_print(g_string_truncate(spelled, 0), d->program, label);
    Cell pointer =
        g_str_equal(spelled->str, name) ? d->halt->label_pointer(d->halt, label) : (Cell){0};
    if (pointer.pointer.kind)
      return pointer;
  }
  return (Cell){0};
}

static bool is_untyped_name(const Debuggee *d, Scope scope, const char *name) {
  return scope_c_variable(d, scope, name) < 0 &&
         (register_named(d, scope, name, &(Register){0}) || data_named(d, name).pointer.kind);
}

static char *leading_name(const char *text) {
  text += *text == '*';
  return g_strndup(text, strcspn(text, "["));
}

bool value_is_untyped(const Debuggee *d, Scope scope, const char *text) {
  g_autofree char *name = leading_name(text);
  return is_untyped_name(d, scope, name);
}

bool element_read(const Debuggee *d, Cell pointer, int64_t offset, Cell *element) {
  bool is_typed = type_name(pointer.pointer.type);
  int64_t index = pointer.pointer.index + offset * (is_typed ? 1 : 4);
  if (index < 0 || index >= pointer.pointer.count)
    return false;
  return is_typed ? d->halt->read_element(d->halt, pointer, offset, element)
                  : d->halt->read_word(d->halt, cell_advance(pointer, 4 * offset), element);
}

static bool find_elements(const Debuggee *d, Scope scope, const char *name, int64_t first,
                          int count, Value *value, GError **error) {
  Register reg;
  bool is_register = register_named(d, scope, name, &reg);
  if (is_register && !register_read(d, scope.frame, &reg, error))
    return false;
  Cell pointer = is_register ? reg.cell : data_named(d, name);
  if (pointer.pointer.kind != POINTER_DATA)
    return debugger_fail(error, "%s does not point to live data.", name);
  if (!element_read(d, pointer, first, &(Cell){0}))
    return debugger_fail(error, "%s[%" PRId64 "] is out of bounds.", name, first);
  *value = (Value){VALUE_ELEMENTS, .elements = {.pointer = pointer, first, count}};
  g_strlcpy(value->elements.name, name, sizeof value->elements.name);
  return true;
}

static bool evaluate_c(const Debuggee *d, Scope scope, const char *text, Value *value,
                       GError **error) {
  value->kind = VALUE_OF_C;
  return c_evaluate(d, scope, text, &value->of_c, error);
}

bool value_evaluate(const Debuggee *d, Scope scope, const char *text, Value *value,
                    GError **error) {
  g_autofree char *name = leading_name(text);
  const char *bracket = strchr(text, '[');
  if (!is_untyped_name(d, scope, name) || (bracket && !g_str_has_suffix(bracket, "]")))
    return evaluate_c(d, scope, text, value, error);
  if (bracket) {
    g_autofree char *inside = g_strndup(bracket + 1, strlen(bracket) - 2);
    CValue index;
    return c_evaluate(d, scope, inside, &index, error) &&
           find_elements(d, scope, name, (int32_t)c_read(d, &index).bits, 1, value, error);
  }
  if (*text == '*' || !register_named(d, scope, name, &value->reg))
    return find_elements(d, scope, name, 0, *text == '*' ? 1 : USUAL_ELEMENTS, value, error);
  value->kind = VALUE_REGISTER;
  return register_read(d, scope.frame, &value->reg, error);
}

bool value_examine(const Debuggee *d, Scope scope, const char *pointer, int count, Value *value,
                   GError **error) {
  if (is_untyped_name(d, scope, pointer))
    return find_elements(d, scope, pointer, 0, count, value, error);
  g_autofree char *array = g_strdup_printf("*(%s)@%d", pointer, count);
  return evaluate_c(d, scope, *pointer ? array : "", value, error);
}
