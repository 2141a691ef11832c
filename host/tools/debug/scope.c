#include "tools/debug/scope.h"

static const CVariable *variable_at(const Debuggee *d, int index) {
  return C_AT(d->c, variables, CVariable, index);
}

static const CScope *block_at(const Debuggee *d, int index) {
  return C_AT(d->c, scopes, CScope, index);
}

static int function_block(const Debuggee *d, int block) {
  while (block && !block_at(d, block)->is_function)
    block = block_at(d, block)->parent;
  return block;
}

static int outer_block(const Debuggee *d, int block) {
  return block_at(d, block)->is_function ? 0 : block_at(d, block)->parent;
}

Scope scope_of_frame(const Debuggee *d, guint frame) {
  guint call = frame_numbered(d, frame)->call;
  int block = c_info_scope_at(d->c, call_point(d, call) / 2);
  guint inlined = call ? 0 : frames_hidden(d);
  for (guint inner = frame; inner && frame_numbered(d, inner - 1)->call == call; inner--)
    inlined++;
  while (inlined--)
    block = block_at(d, function_block(d, block))->parent; // out of what was inlined into it
  return (Scope){frame, block, frame_numbered(d, frame)->source->file};
}

// Several files may have a global of one name.
static int find_in(const Debuggee *d, int block, int file, const char *name) {
  int found = -1;
  for (int i = 0; i < (int)d->c->variables->len; i++) {
    const CVariable *each = variable_at(d, i);
    if (each->scope == block && g_str_equal(c_name(d->c, each->name), name) &&
        (found < 0 || g_str_equal(c_name(d->c, each->file), program_file(d->program, file)->name)))
      found = i;
  }
  return found;
}

static bool is_in_source(const char *name) {
  return *name && !g_str_equal(name, RESULT_NAME);
}

int scope_c_variable(const Debuggee *d, Scope scope, const char *name) {
  if (!is_in_source(name))
    return -1;
  int block = scope.c_scope, found;
  while ((found = find_in(d, block, scope.file, name)) < 0 && block)
    block = outer_block(d, block);
  return found;
}

GArray *scope_c_variables(const Debuggee *d, Scope scope, bool are_arguments) {
  GArray *found = g_array_new(false, false, sizeof(int));
  for (int block = scope.c_scope; block; block = outer_block(d, block))
    for (int i = 0; i < (int)d->c->variables->len; i++) {
      const CVariable *each = variable_at(d, i);
      if (each->scope == block && is_in_source(c_name(d->c, each->name)) &&
          (each->argument > 0) == are_arguments)
        g_array_append_val(found, i);
    }
  return found;
}

GArray *scope_c_globals(const Debuggee *d) {
  GArray *found = g_array_new(false, false, sizeof(int));
  for (int i = 0; i < (int)d->c->variables->len; i++)
    g_array_append_vals(found, &i,
                        !variable_at(d, i)->scope &&
                            is_in_source(c_name(d->c, variable_at(d, i)->name)));
  return found;
}

static int result_variable(const Debuggee *d, Scope scope) {
  return find_in(d, function_block(d, scope.c_scope), scope.file, RESULT_NAME);
}

bool scope_is_described(const Debuggee *d, Scope scope) {
  return result_variable(d, scope) >= 0;
}

int scope_result_type(const Debuggee *d, Scope scope) {
  bool is_inlined =
      scope.frame + 1 < d->frames->len && call_of(d, scope.frame + 1) == call_of(d, scope.frame);
  int result = result_variable(d, scope);
  return result < 0 || is_inlined ? 0 : variable_at(d, result)->type;
}

const RegisterName *scope_register(const Debuggee *d, Scope scope, const char *name) {
  const SourceFrame *source = frame_numbered(d, scope.frame)->source;
  const RegisterName *found = NULL;
  for (guint i = 0; i < d->program->variables->len; i++) {
    const RegisterName *each = &g_array_index(d->program->variables, RegisterName, i);
    bool is_visible = each->file == source->file
                          ? each->first_line <= source->line && source->line <= each->last_line
                          : each->last_line == INT32_MAX;
    found = is_visible && g_str_equal(each->name, name) ? each : found;
  }
  return found;
}

GPtrArray *scope_registers(const Debuggee *d, Scope scope) {
  GPtrArray *found = g_ptr_array_new();
  for (guint i = 0; i < d->program->variables->len; i++) {
    RegisterName *each = &g_array_index(d->program->variables, RegisterName, i);
    if (scope_register(d, scope, each->name) == each)
      g_ptr_array_add(found, each);
  }
  return found;
}
