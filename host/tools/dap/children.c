#include "tools/dap/children.h"

#include "tools/debug/c_variables.h"
#include <inttypes.h>
#include <string.h>

typedef struct {
  const Debuggee *d;
  const Node *parent;
  Scope scope;
  GArray *nodes;
} Family;

// It takes over both strings.
static void add(const Family *f, char *name, char *expression, Value value) {
  g_array_append_vals(
      f->nodes, &(Node){NODE_VALUE, f->parent->activity, f->parent->frame, name, expression, value},
      1);
}

static Value of_c(CValue value) {
  return (Value){VALUE_OF_C, .of_c = value};
}

// What a pointer of C leads to, or else the value itself. Several numbers make an array.
static CValue behind(const Debuggee *d, const CValue *value) {
  CType type = c_plain_type(d, value->type), target = c_plain_type(d, type.target);
  if (type.kind != C_POINTER)
    return *value;
  CScalar read = c_read(d, value);
  PointerState bounds = read.cell.pointer;
  int64_t count =
      !read.absence && bounds.kind == POINTER_DATA && bounds.index >= 0 && target.size > 0
          ? (bounds.count - bounds.index) / target.size
          : 0;
  if (count < 1)
    return (CValue){0};
  bool is_one = count == 1 || c_is_aggregate(target.kind);
  return (CValue){is_one ? type.target
                         : c_add_type(d, (CType){C_ARRAY, .target = type.target, UNKNOWN_LENGTH}),
                  .is_in_memory = true, .pointer = read.cell};
}

// The array that a register, an element or a label leads to; its kind is not DATA if there is none.
static Cell array_of(const Debuggee *d, const Value *value) {
  Cell cell = value->kind == VALUE_REGISTER ? value->reg.cell : value->elements.pointer;
  if (value->kind == VALUE_ELEMENTS && value->elements.count == 1 &&
      !element_read(d, value->elements.pointer, value->elements.first, &cell))
    return (Cell){0};
  return cell;
}

int64_t children_indexed(const Debuggee *d, const Value *value) {
  if (value->kind == VALUE_OF_C) {
    CValue whole = behind(d, &value->of_c);
    return c_plain_type(d, whole.type).kind == C_ARRAY ? MAX(c_part_count(d, &whole), 0) : 0;
  }
  PointerState bounds = array_of(d, value).pointer;
  int64_t left = bounds.kind == POINTER_DATA && bounds.index >= 0 ? bounds.count - bounds.index : 0;
  return MAX(type_name(bounds.type) ? left : left / 4, 0);
}

bool children_exist(const Debuggee *d, const Value *value) {
  if (value->kind != VALUE_OF_C)
    return children_indexed(d, value);
  CValue whole = behind(d, &value->of_c);
  return c_is_aggregate(c_plain_type(d, whole.type).kind)
             ? c_part_count(d, &whole) > 0
             : whole.is_in_memory && c_plain_type(d, value->of_c.type).kind == C_POINTER;
}

// The parent's expression with something after it, or NULL.
static char *extended(const Family *f, const char *joint, const char *more) {
  const char *own = f->parent->expression;
  bool is_plain = own && !own[strspn(own, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$.[]->")] &&
                  !g_regex_match_simple("-(?!>)|(?<!-)>", own, G_REGEX_RAW, 0);
  return own ? g_strconcat(is_plain ? "" : "(", own, is_plain ? "" : ")", joint, more, NULL) : NULL;
}

static void add_elements(const Family *f, int64_t first, int64_t end) {
  const Value *value = &f->parent->value;
  bool is_of_c = value->kind == VALUE_OF_C;
  CValue whole = is_of_c ? behind(f->d, &value->of_c) : (CValue){0};
  Cell pointer = is_of_c ? (Cell){0} : array_of(f->d, value);
  bool has_name =
      is_of_c ? c_plain_type(f->d, c_plain_type(f->d, value->of_c.type).target).kind != C_ARRAY ||
                    c_plain_type(f->d, value->of_c.type).kind == C_ARRAY
              : value->kind == VALUE_REGISTER || value->elements.count > 1;
  for (int64_t i = first; i < end; i++) {
    char *name = g_strdup_printf("[%" PRId64 "]", i);
    add(f, name, has_name ? extended(f, "", name) : NULL,
        is_of_c ? of_c(c_part_numbered(f->d, &whole, i))
                : (Value){VALUE_ELEMENTS, .elements = {.pointer = pointer, i, 1}});
  }
}

static void add_members(const Family *f) {
  const Debuggee *d = f->d;
  const CValue *value = &f->parent->value.of_c;
  CValue whole = behind(d, value);
  CType type = c_plain_type(d, whole.type);
  const char *joint = c_plain_type(d, value->type).kind == C_POINTER ? "->" : ".";
  if (!c_is_aggregate(type.kind)) {
    g_autofree char *own = extended(f, "", "");
    add(f, g_strconcat("*", f->parent->name, NULL), own ? g_strconcat("*", own, NULL) : NULL,
        of_c(whole));
  }
  for (int i = 0; (type.kind == C_STRUCT || type.kind == C_UNION) && i < type.members; i++) {
    const char *name = c_name(d->c, C_AT(d->c, members, CMember, type.first_member + i)->name);
    add(f, *name ? g_strdup(name) : g_strdup_printf("(member %d)", i + 1),
        *name ? extended(f, joint, name) : NULL, of_c(c_part_numbered(d, &whole, i)));
  }
}

// One that another hides gets a number, as a client tells them apart by name.
static void add_variables(const Family *f, GArray *indexes) {
  for (guint i = 0; i < indexes->len; i++) {
    int index = g_array_index(indexes, int, i);
    const char *name = c_name(f->d->c, C_AT(f->d->c, variables, CVariable, index)->name);
    bool is_visible = scope_c_variable(f->d, f->scope, name) == index;
    add(f, is_visible ? g_strdup(name) : g_strdup_printf("%s #%u", name, f->nodes->len + 1),
        is_visible ? g_strdup(name) : NULL, of_c(c_variable_value(f->d, f->scope.frame, index)));
  }
  g_array_unref(indexes);
}

static void add_named(const Family *f, const char *name) {
  Value value;
  if (value_evaluate(f->d, f->scope, name, &value, NULL))
    add(f, g_strdup(name), g_strdup(name), value);
}

static void add_registers(const Family *f) {
  RegisterFile registers;
  if (!registers_of_frame(f->d, f->scope.frame, &registers, NULL))
    return;
  for (const char *bank = "RPF"; *bank; bank++)
    for (int number = 0; number < REGISTER_COUNT; number++) {
      Register reg = register_take(&registers, *bank, number);
      if (register_has_changed(&reg))
        add(f, g_strdup_printf("%c%02X", *bank, number), g_strdup_printf("%c%02X", *bank, number),
            (Value){VALUE_REGISTER, .reg = reg});
    }
}

// Assembly that names no register has them all for its locals.
static void add_locals(const Family *f, const Pause *pause) {
  if (frame_is_in_c(f->d, f->scope.frame)) {
    if (pause->has_result && !f->scope.frame && f->parent->activity == f->d->halted)
      add(f, g_strdup("(returned)"), NULL, of_c(pause->result));
    add_variables(f, scope_c_variables(f->d, f->scope, true));
    add_variables(f, scope_c_variables(f->d, f->scope, false));
    return;
  }
  g_autoptr(GPtrArray) names = scope_registers(f->d, f->scope);
  for (guint i = 0; i < names->len; i++)
    add_named(f, ((const RegisterName *)names->pdata[i])->name);
  if (!names->len)
    add_registers(f);
}

static void add_globals(const Family *f) {
  const Program *program = f->d->program;
  add_variables(f, scope_c_globals(f->d));
  for (int label = 0; label < program->label_count; label++)
    if (program->data_at[label] >= 0 && program->label_name[label])
      add_named(f, program->label_name[label]);
}

GArray *children_of(const Session *s, const Node *parent, int64_t first, int64_t most) {
  Family f = {s->d, parent, scope_of_frame(s->d, parent->frame), nodes_new()};
  int64_t indexed = parent->kind == NODE_VALUE ? children_indexed(s->d, &parent->value) : 0;
  if (indexed) {
    add_elements(&f, first, MIN(first + most, indexed));
    return f.nodes;
  }
  if (parent->kind == NODE_LOCALS)
    add_locals(&f, s->pause);
  else if (parent->kind == NODE_GLOBALS)
    add_globals(&f);
  else if (parent->kind == NODE_REGISTERS)
    add_registers(&f);
  else if (parent->kind == NODE_VALUE && children_exist(s->d, &parent->value))
    add_members(&f);
  g_array_set_size(f.nodes, MIN(f.nodes->len, first + most));
  return g_array_remove_range(f.nodes, 0, MIN(f.nodes->len, first));
}
