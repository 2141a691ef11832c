#include "tools/debug/prompt/data.h"

#include "tools/debug/assignment.h"
#include "tools/debug/c_expression.h"
#include "tools/debug/c_format.h"
#include "tools/debug/c_variables.h"
#include "tools/debug/format.h"
#include <inttypes.h>
#include <string.h>

enum { LONGEST_ANSWER = 16 << 20 }; // an image could describe any number of huge variables

void show_register(const Debuggee *d, const Register *reg) {
  GString *out = g_string_new(NULL);
  append_register_name(out, reg);
  append_register_value(g_string_append(out, " = "), d, reg);
  say_line(out);
}

static void show_elements(const Debuggee *d, const Value *value) {
  Cell pointer = value->elements.pointer, element;
  int64_t first = value->elements.first;
  for (int64_t i = first;
       i < first + value->elements.count && element_read(d, pointer, i, &element); i++) {
    GString *out = g_string_new(value->elements.name);
    g_string_append_printf(out, "[%" PRId64 "]", i);
    if (element.bit || element.pointer.kind)
      append_cell(g_string_append(out, " = "), d, element, pointer.pointer.type);
    else
      g_string_append(out, " was never written");
    say_line(out);
  }
}

static void show_of_c(const Debuggee *d, const char *text, const CValue *value, char letter) {
  GString *out = g_string_append(g_string_new(text), " = ");
  g_autofree char *type = c_type_name(d, value->type);
  if (c_plain_type(d, value->type).kind == C_POINTER && !letter && !c_read(d, value).absence)
    g_string_append_printf(out, "(%s) ", type);
  c_append_value(out, d, value, letter);
  say_line(out);
}

static void show_value(const Debuggee *d, const char *text, const Value *value, char letter) {
  if (value->kind == VALUE_REGISTER)
    show_register(d, &value->reg);
  else if (value->kind == VALUE_ELEMENTS)
    show_elements(d, value);
  else
    show_of_c(d, text, &value->of_c, letter);
}

// Takes what follows a slash, if the text starts with one.
static char *take_format(const char **text) {
  size_t length = **text == '/' ? strcspn(*text, " \t") : 0;
  char *format = g_strndup(*text + !!length, length - !!length);
  *text += length + strspn(*text + length, " \t");
  return format;
}

bool command_print(Console *console, const char *argument, GError **error) {
  g_autofree char *format = take_format(&argument);
  if (*format && (format[1] || !strchr("xduotc", *format)))
    return debugger_fail(error, "The formats are x, d, u, o, t and c.");
  Scope scope = selected_scope(console);
  Value value = {.kind = VALUE_OF_C};
  g_autofree char *target = assignment_target(argument);
  if (*format && !target ? !c_evaluate(console->d, scope, argument, &value.of_c, error)
                         : !value_execute(console->d, scope, argument, &value, error))
    return false;
  show_value(console->d, target ? target : argument, &value, *format);
  return true;
}

// [var] TARGET = VALUE
bool command_set(Console *console, const char *argument, GError **error) {
  g_autoptr(GRegex) keyword = g_regex_new("^var(iable)?\\s+(?=[\\w*($])", G_REGEX_RAW, 0, NULL);
  g_autofree char *text = g_regex_replace_literal(keyword, argument, -1, 0, "", 0, NULL);
  g_autofree char *target = assignment_target(text);
  return target ? command_print(console, text, error)
                : debugger_fail(error, "Give an assignment, as in: set n = 3");
}

// /COUNT POINTER, or POINTER
bool command_examine(Console *console, const char *argument, GError **error) {
  g_autofree char *digits = take_format(&argument);
  int count;
  Value value;
  if (!parse_count(digits, 1, USUAL_ELEMENTS, &count, error) ||
      !value_examine(console->d, selected_scope(console), argument, count, &value, error))
    return false;
  g_autofree char *text = g_strdup_printf("*(%s)@%d", argument, count);
  show_value(console->d, text, &value, 0);
  return true;
}

bool command_whatis(Console *console, const char *argument, GError **error) {
  CValue value;
  if (!c_evaluate(console->d, selected_scope(console), argument, &value, error))
    return false;
  g_autofree char *type = c_type_name(console->d, value.type);
  SAY("type = %s\n", type);
  return true;
}

// A register keeps its meaning while it holds nothing that can be shown.
static bool names_register(const Console *console, const char *argument) {
  g_free(take_format(&argument));
  return value_is_untyped(console->d, selected_scope(console), argument);
}

// An expression that means nothing here is passed over.
void show_displays(Console *console) {
  for (guint i = 0; i < console->displays->len; i++) {
    const char *argument = console->displays->pdata[i];
    g_autoptr(GError) error = NULL;
    if (!command_print(console, argument, &error) && names_register(console, argument))
      SAY("%s\n", error_cause(error));
  }
}

bool command_display(Console *console, const char *argument, GError **error) {
  if (!*argument) {
    show_displays(console);
    return true;
  }
  g_autofree char *target = assignment_target(argument);
  if (target)
    return debugger_fail(error, "An assignment cannot be displayed.");
  bool is_shown = command_print(console, argument, error);
  if (is_shown || names_register(console, argument))
    g_ptr_array_add(console->displays, g_strdup(argument));
  return is_shown;
}

bool command_undisplay(Console *console, const char *argument, GError **error) {
  if (!parse_nothing(argument, error))
    return false;
  g_ptr_array_set_size(console->displays, 0);
  return true;
}

bool info_registers(Console *console, const char *argument, GError **error) {
  RegisterFile registers;
  if (*argument)
    return command_print(console, argument, error);
  if (!registers_of_frame(console->d, console->selected, &registers, error))
    return false;
  for (const char *bank = "RPF"; *bank; bank++)
    for (int number = 0; number < REGISTER_COUNT; number++) {
      Register reg = register_take(&registers, *bank, number);
      if (register_has_changed(&reg))
        show_register(console->d, &reg);
    }
  return true;
}

static void append_variables(GString *out, const Debuggee *d, Scope scope, bool are_arguments,
                             bool is_brief) {
  g_autoptr(GArray) variables = scope_c_variables(d, scope, are_arguments);
  for (guint i = 0; i < variables->len && out->len < LONGEST_ANSWER; i++) {
    int index = g_array_index(variables, int, i);
    CValue value = c_variable_value(d, scope.frame, index);
    g_string_append(out, !i ? "" : is_brief ? ", " : "\n");
    g_string_append(out, c_name(d->c, C_AT(d->c, variables, CVariable, index)->name));
    g_string_append(out, is_brief ? "=" : " = ");
    if (is_brief && c_is_aggregate(c_plain_type(d, value.type).kind))
      g_string_append(out, "...");
    else
      c_append_value(out, d, &value, 0);
  }
}

void append_arguments(GString *out, const Debuggee *d, guint frame) {
  Scope scope = scope_of_frame(d, frame);
  if (!scope_is_described(d, scope))
    return;
  append_variables(g_string_append(out, " ("), d, scope, true, true);
  g_string_append_c(out, ')');
}

static bool show_variables_of_c(const Console *console, bool are_arguments, GError **error) {
  Scope scope = selected_scope(console);
  if (!scope_is_described(console->d, scope))
    return debugger_fail(error,
                         "This function has no variables to show; compile it with osecpu-cc -g.");
  GString *out = g_string_new(NULL);
  append_variables(out, console->d, scope, are_arguments, false);
  say_line(out->len ? out : g_string_assign(out, are_arguments ? "No arguments." : "No locals."));
  return true;
}

bool info_arguments(Console *console, const char *argument, GError **error) {
  (void)argument;
  return frame_is_in_c(console->d, console->selected)
             ? show_variables_of_c(console, true, error)
             : debugger_fail(error, "Here the parameters are among 'info locals'.");
}

bool info_locals(Console *console, const char *argument, GError **error) {
  (void)argument;
  if (frame_is_in_c(console->d, console->selected))
    return show_variables_of_c(console, false, error);
  g_autoptr(GPtrArray) names = scope_registers(console->d, selected_scope(console));
  for (guint i = 0; i < names->len; i++)
    if (!command_print(console, ((const RegisterName *)names->pdata[i])->name, error))
      return false;
  return names->len ||
         debugger_fail(error,
                       "No register has a name here; see 'info registers' and 'info frame'.");
}
