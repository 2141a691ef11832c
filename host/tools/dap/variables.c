#include "tools/dap/variables.h"

#include "tools/dap/children.h"
#include "tools/debug/assignment.h"
#include "tools/debug/c_expression.h"
#include "tools/debug/c_format.h"
#include "tools/debug/format.h"
#include <string.h>

enum { MOST_CHILDREN = 1 << 16 }; // in one response

static json_t *scope_named(Session *s, Node frame, NodeKind kind, const char *name,
                           const char *hint) {
  frame.kind = kind;
  return json_pack("{ss ss* si sb}", "name", name, "presentationHint", hint, "variablesReference",
                   node_keep(s, &frame), "expensive", kind != NODE_LOCALS);
}

bool request_scopes(Session *s, json_t *arguments, json_t *body, GError **error) {
  Node frame;
  if (!json_take(arguments, error, "{si}", "frameId", &(int){0}) ||
      !node_find_frame(s, arguments, &frame, error))
    return false;
  json_object_set_new(body, "scopes",
                      json_pack("[o o o]", scope_named(s, frame, NODE_LOCALS, "Locals", "locals"),
                                scope_named(s, frame, NODE_GLOBALS, "Globals", NULL),
                                scope_named(s, frame, NODE_REGISTERS, "Registers", "registers")));
  return true;
}

static void append_elements(GString *out, const Debuggee *d, const Value *value) {
  Cell pointer = value->elements.pointer, element = pointer;
  if (value->elements.count == 1 && !element_read(d, pointer, value->elements.first, &element))
    g_string_append(out, c_absence_text(ABSENT_NOT_MEMORY));
  else if (element.bit || element.pointer.kind)
    append_cell(out, d, element, pointer.pointer.type);
  else
    g_string_append(out, "never written");
}

// A register's width is its type, so that its value can be edited as it stands.
static void describe_register(GString *text, GString *type, const Debuggee *d, const Register *reg,
                              bool is_hex) {
  append_register_value(text, d, reg);
  g_string_printf(type, "%c%02X", reg->bank, reg->number);
  const char *width = reg->cell.pointer.kind ? NULL : strstr(text->str, " (");
  if (!width)
    return;
  g_string_append(type, width);
  g_string_truncate(text, width - text->str);
  if (is_hex && reg->bank == 'R' && reg->cell.bit <= 32)
    g_string_printf(text, "0x%x", reg->cell.value);
}

// Each kind of response has its own `key` for the text.
static void describe(Session *s, const Node *node, json_t *arguments, const char *key,
                     json_t *object) {
  const Value *value = &node->value;
  bool is_hex = json_is_true(json_object_get(json_object_get(arguments, "format"), "hex"));
  bool is_whole = !g_strcmp0(json_string_value(json_object_get(arguments, "context")), "repl") ||
                  !g_strcmp0(json_string_value(json_object_get(arguments, "context")), "clipboard");
  g_autoptr(GString) text = g_string_new(NULL), type = g_string_new(NULL);
  if (value->kind == VALUE_OF_C) {
    g_autofree char *name = c_type_name(s->d, value->of_c.type);
    is_hex &= c_plain_type(s->d, value->of_c.type).kind != C_POINTER;
    (is_whole ? c_append_value : c_append_summary)(text, s->d, &value->of_c, is_hex ? 'x' : 0);
    g_string_assign(type, name);
  } else if (value->kind == VALUE_REGISTER) {
    describe_register(text, type, s->d, &value->reg, is_hex);
  } else {
    const char *name = type_name(value->elements.pointer.pointer.type);
    append_elements(text, s->d, value);
    g_string_printf(type, "%s%s", name ? name : "word", value->elements.count == 1 ? "" : "[]");
  }
  json_object_update_new(object, json_pack("{so so si}", key, json_text(text->str, -1), "type",
                                           json_text(type->str, -1), "variablesReference",
                                           children_exist(s->d, value) ? node_keep(s, node) : 0));
  int64_t indexed = children_indexed(s->d, value);
  if (indexed)
    json_object_set_new(object, "indexedVariables", json_integer(MIN(indexed, INT32_MAX)));
}

bool request_variables(Session *s, json_t *arguments, json_t *body, GError **error) {
  int reference, first = 0, count = 0;
  const char *filter = NULL;
  Node parent;
  if (!json_take(arguments, error, "{si s?i s?i s?s}", "variablesReference", &reference, "start",
                 &first, "count", &count, "filter", &filter) ||
      !node_find(s, reference, &parent, error))
    return false;
  bool is_indexed = parent.kind == NODE_VALUE && children_indexed(s->d, &parent.value);
  bool is_wanted = !filter || g_str_equal(filter, "indexed") == is_indexed;
  g_autoptr(GArray) children = children_of(s, &parent, MAX(first, 0),
                                           !is_wanted  ? 0
                                           : count > 0 ? MIN(count, MOST_CHILDREN)
                                                       : MOST_CHILDREN);
  json_t *variables = json_array();
  for (guint i = 0; i < children->len; i++) {
    const Node *child = &g_array_index(children, Node, i);
    json_t *variable = json_pack("{so so*}", "name", json_text(child->name, -1), "evaluateName",
                                 child->expression ? json_text(child->expression, -1) : NULL);
    describe(s, child, arguments, "value", variable);
    json_array_append_new(variables, variable);
  }
  json_object_set_new(body, "variables", variables);
  return true;
}

// A pointer or a union may show the same bytes elsewhere.
static void note_change(Session *s) {
  if (s->shows_invalidation)
    wire_send_event(&s->wire, "invalidated", json_pack("{s[s]}", "areas", "variables"));
}

// A hover or a watch is evaluated unasked, and so changes nothing.
bool request_evaluate(Session *s, json_t *arguments, json_t *body, GError **error) {
  const char *given, *context = "repl";
  Node node;
  if (!json_take(arguments, error, "{ss s?s}", "expression", &given, "context", &context) ||
      !node_find_frame(s, arguments, &node, error))
    return false;
  g_autofree char *text = g_strstrip(g_strdup(given)), *target = assignment_target(text);
  if (target && !g_str_equal(context, "repl"))
    return debugger_fail(error, "Only the debug console takes an assignment.");
  node = (Node){NODE_VALUE, node.activity, node.frame, target ? target : text,
                .expression = target ? target : text};
  if (!value_execute(s->d, scope_of_frame(s->d, node.frame), text, &node.value, error))
    return false;
  describe(s, &node, arguments, "result", body);
  if (target)
    note_change(s);
  return true;
}

// Gives an array that has only that child.
static GArray *find_child(Session *s, json_t *arguments, GError **error) {
  const char *name;
  int reference;
  Node parent;
  if (!json_take(arguments, error, "{si ss}", "variablesReference", &reference, "name", &name) ||
      !node_find(s, reference, &parent, error))
    return NULL;
  int64_t first = *name == '[' ? CLAMP(g_ascii_strtoll(name + 1, NULL, 10), 0, INT32_MAX) : 0;
  g_autoptr(GArray) children = children_of(s, &parent, first, *name == '[' ? 1 : MOST_CHILDREN);
  for (guint i = 0; i < children->len; i++)
    if (g_str_equal(g_array_index(children, Node, i).name, name))
      return g_array_set_size(g_array_remove_range(g_steal_pointer(&children), 0, i), 1);
  debugger_fail(error, "There is no variable called '%s' there.", name);
  return NULL;
}

static bool assign(Session *s, Node *node, json_t *arguments, json_t *body, GError **error) {
  const char *source;
  if (!json_take(arguments, error, "{ss}", "value", &source) ||
      !value_assign(s->d, scope_of_frame(s->d, node->frame), &node->value, source, error))
    return false;
  describe(s, node, arguments, "value", body);
  note_change(s);
  return true;
}

bool request_set_variable(Session *s, json_t *arguments, json_t *body, GError **error) {
  g_autoptr(GArray) found = find_child(s, arguments, error);
  return found && assign(s, &g_array_index(found, Node, 0), arguments, body, error);
}

bool request_set_expression(Session *s, json_t *arguments, json_t *body, GError **error) {
  const char *given;
  Node node;
  if (!json_take(arguments, error, "{ss}", "expression", &given) ||
      !node_find_frame(s, arguments, &node, error))
    return false;
  g_autofree char *text = g_strstrip(g_strdup(given));
  node = (Node){NODE_VALUE, node.activity, node.frame, text, .expression = text};
  return value_evaluate(s->d, scope_of_frame(s->d, node.frame), text, &node.value, error) &&
         assign(s, &node, arguments, body, error);
}

// points.c reads the dataId.
bool request_data_breakpoint_info(Session *s, json_t *arguments, json_t *body, GError **error) {
  bool is_child = json_integer_value(json_object_get(arguments, "variablesReference"));
  g_autoptr(GArray) found = is_child ? find_child(s, arguments, error) : NULL;
  Node node = {0};
  if (is_child ? !found
               : !node_find_frame(s, arguments, &node, error) ||
                     !json_take(arguments, error, "{ss}", "name", &node.expression))
    return false;
  node = found ? g_array_index(found, Node, 0) : node;
  bool is_watchable = node.expression && c_evaluate(s->d, scope_of_frame(s->d, node.frame),
                                                    node.expression, &(CValue){0}, NULL);
  g_autofree char *id =
      is_watchable ? g_strdup_printf("%d %u %s", node.activity, node.frame, node.expression) : NULL;
  json_object_update_new(
      body, json_pack("{so so s[s]}", "dataId", id ? json_text(id, -1) : json_null(), "description",
                      json_text(id ? node.expression : "No expression of C gives that value.", -1),
                      "accessTypes", "write"));
  return true;
}
