#include "tools/listing/audit.h"

#include "machines/outcome/functions.h"
#include "program/call_groups.h"
#include "program/compartment.h"
#include "program/device.h"
#include "program/opcode.h"
#include "program/print.h"
#include "program/word.h"
#include <jansson.h>
#include <stdlib.h>

static json_t *text_of(const char *text) {
  g_autofree char *shown = printable(text);
  g_autofree char *valid = g_utf8_make_valid(shown, -1);
  return json_string(valid);
}

static json_t *name_of(const Program *program, int compartment) {
  g_autofree char *name = compartment_name(program, compartment);
  return json_string(name);
}

// Takes over the item.
static void add_once(json_t *list, json_t *item) {
  size_t i = 0;
  while (i < json_array_size(list) && !json_equal(json_array_get(list, i), item))
    i++;
  if (i == json_array_size(list))
    json_array_append(list, item);
  json_decref(item);
}

static json_t *list_in(json_t *object, const char *key) {
  if (!json_object_get(object, key))
    json_object_set_new(object, key, json_array());
  return json_object_get(object, key);
}

// A label's name may have a suffix, since no two are the same.
static json_t *function_at(const Program *program, const FunctionMap *functions, int label) {
  int first = program->label_at[label];
  while (first + 1 < program_length(program) &&
         (program_at(program, first)->op == OP_LB || program_at(program, first)->op == OP_REM))
    first++;
  const FunctionInfo *function = function_numbered(functions, function_owning(functions, first));
  g_autoptr(GString) name = g_string_new(NULL);
  label_print(name, program, label);
  return text_of(function->is_c ? function->name : name->str);
}

static void note_entry(json_t *compartments, const Program *program, const FunctionMap *functions,
                       int user, int label) {
  int at = program->object_at[label], owner = compartment_of(program, at);
  json_t *own = json_array_get(compartments, user);
  json_t *name = compartment_grant(program, owner, GRANT_GUEST) != NOT_STATED
                     ? name_of(program, owner)
                     : function_at(program, functions, program_at(program, at)->label);
  if (owner == user) {
    add_once(json_object_get(own, "callbacks"), name);
    return;
  }
  json_t *other = json_array_get(compartments, owner);
  add_once(list_in(json_object_get(other, "entries"), json_string_value(name)),
           name_of(program, user));
  add_once(
      list_in(json_object_get(own, "calls"), json_string_value(json_object_get(other, "name"))),
      name);
}

static json_t *system_calls(const Program *program, int compartment) {
  json_t *list = json_array();
  g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
  for (const CallGroup *group = call_groups; group->name; group++) {
    const int *call = group->calls;
    while (*call && (compartment == MAIN_COMPARTMENT ||
                     compartment_is_granted(program, compartment, GRANT_CALL, *call)))
      call++;
    if (*call)
      continue;
    json_array_append_new(list, json_string(group->name));
    for (call = group->calls; *call; call++)
      g_hash_table_add(named, GINT_TO_POINTER(*call));
  }
  for (int i = program->compartment_at[compartment]; i < compartment_end(program, compartment);
       i++) {
    const Instruction *in = program_at(program, i);
    if (in->op == OP_WGRANT && in->mode == GRANT_CALL &&
        g_hash_table_add(named, GINT_TO_POINTER(in->constant)))
      json_array_append_new(list, json_sprintf("0x%X", in->constant));
  }
  return list;
}

static json_t *stated(const Program *program, int compartment, Grant kind) {
  int value = compartment_grant(program, compartment, kind);
  return value == NOT_STATED ? json_null() : json_integer(value);
}

static json_t *rights_of(const Program *program, int n) {
  json_t *restarts = json_array();
  for (int other = 1; other < program->compartment_count; other++)
    if (other != handlers_compartment(program) &&
        (n == MAIN_COMPARTMENT || compartment_is_granted(program, n, GRANT_RESTART, other)))
      json_array_append_new(restarts, name_of(program, other));
  return json_pack(
      "{so sb sb s[] s{} s{} s[] s[] so so sb so s{so so so so}}", "name", name_of(program, n),
      "has_main", n == MAIN_COMPARTMENT, "is_guest",
      compartment_grant(program, n, GRANT_GUEST) != NOT_STATED, "files", "entries", "calls",
      "callbacks", "devices", "system_calls", system_calls(program, n), "highest_thread_priority",
      n == MAIN_COMPARTMENT ? json_integer(HIGHEST_PRIORITY) : stated(program, n, GRANT_THREADS),
      "has_handlers", n == handlers_compartment(program), "restarts", restarts, "quotas", "heap",
      stated(program, n, GRANT_HEAP), "objects", stated(program, n, GRANT_OBJECTS), "stack",
      stated(program, n, GRANT_STACK), "cycles", stated(program, n, GRANT_CYCLES));
}

static json_t *audit_of(const Program *program) {
  json_t *compartments = json_array(), *devices = json_object();
  for (int n = 0; n < program->compartment_count; n++)
    json_array_append_new(compartments, rights_of(program, n));
  g_auto(FunctionMap) functions = function_map_find(program);
  for (int i = 0, file = -1; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    int n = compartment_of(program, i);
    json_t *own = json_array_get(compartments, n);
    const Device *device = device_of_remark(in);
    if (device) {
      add_once(json_object_get(own, "devices"), json_string(device->name));
      add_once(list_in(devices, device->name), name_of(program, n));
    }
    if (in->op != OP_LB && opcode_has_label(in->op) && names_entry(program, in->label))
      note_entry(compartments, program, &functions, n, in->label);
    file = in->op == OP_WCOMPARTMENT ? -1 : file;
    if (in->line && in->file != file)
      add_once(json_object_get(own, "files"),
               text_of(program_file(program, file = in->file)->name));
  }
  return json_pack("{so so}", "compartments", compartments, "devices", devices);
}

static void start_row(GString *out, const char *title) {
  g_string_append_printf(out, "  %-14s", title);
}

static void append_list(GString *out, const json_t *list) {
  for (size_t i = 0; i < json_array_size(list); i++)
    g_string_append_printf(out, "%s%s", i ? ", " : "", json_string_value(json_array_get(list, i)));
  g_string_append(out, json_array_size(list) ? "\n" : "none\n");
}

static void append_row(GString *out, const char *title, const json_t *list) {
  start_row(out, title);
  append_list(out, list);
}

// A row for each key, with its list.
static void append_rows(GString *out, const char *title, json_t *lists, const char *joint) {
  const char *key;
  json_t *list;
  json_object_foreach(lists, key, list) {
    start_row(out, title);
    append_list(g_string_append(g_string_append(out, key), joint), list);
    title = "";
  }
  if (*title)
    append_row(out, title, NULL);
}

static void append_compartment(GString *out, json_t *own) {
  g_string_append_printf(out, "%s %s\n",
                         json_is_true(json_object_get(own, "is_guest")) ? "guest" : "compartment",
                         json_string_value(json_object_get(own, "name")));
  append_row(out, "files", json_object_get(own, "files"));
  append_rows(out, "entries", json_object_get(own, "entries"), ", for ");
  append_row(out, "callbacks", json_object_get(own, "callbacks"));
  append_rows(out, "calls", json_object_get(own, "calls"), ": ");
  append_row(out, "devices", json_object_get(own, "devices"));
  append_row(out, "system calls", json_object_get(own, "system_calls"));
  json_t *others = json_array(), *quotas = json_array(), *value;
  if (json_is_integer(value = json_object_get(own, "highest_thread_priority")))
    json_array_append_new(others, json_sprintf("threads=%d", (int)json_integer_value(value)));
  if (json_is_true(json_object_get(own, "has_handlers")))
    json_array_append_new(others, json_string("handlers"));
  size_t i;
  json_array_foreach(json_object_get(own, "restarts"), i, value) {
    json_array_append_new(others, json_sprintf("restart=%s", json_string_value(value)));
  }
  const char *kind;
  json_object_foreach(json_object_get(own, "quotas"), kind, value) {
    if (json_is_integer(value))
      json_array_append_new(quotas, json_sprintf("%s=%d", kind, (int)json_integer_value(value)));
  }
  append_row(out, "other rights", others);
  append_row(out, "quotas", quotas);
  json_decref(others);
  json_decref(quotas);
}

void audit_append(GString *out, const Program *program, bool as_json) {
  json_t *audit = audit_of(program), *value;
  if (as_json) {
    g_autofree char *text = json_dumps(audit, JSON_INDENT(2));
    g_string_append_printf(out, "%s\n", text);
  } else {
    size_t i;
    json_array_foreach(json_object_get(audit, "compartments"), i, value) {
      append_compartment(g_string_append(out, i ? "\n" : ""), value);
    }
    const char *device;
    g_string_append(out, json_object_size(json_object_get(audit, "devices")) ? "\ndevices\n" : "");
    json_object_foreach(json_object_get(audit, "devices"), device, value) {
      append_row(out, device, value);
    }
  }
  json_decref(audit);
}
