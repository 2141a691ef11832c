#include "front/cc/link/assembly.h"

#include "program/opcode.h"

#define METADATA "osecpu.assembly"

// Files with their texts, names of labels, and instructions with their items. Objects are for one
// release, so an instruction is its bytes in memory.
#define FORMAT "(a(ayay)a(uay)a(aymai))"

static GVariant *array_of(const char *type, const void *items, size_t count, size_t size) {
  return g_variant_new_fixed_array(G_VARIANT_TYPE(type), items, count, size);
}

void assembly_embed(LLVMModuleRef module, const Program *program) {
  g_autoptr(GVariantBuilder) files = g_variant_builder_new(G_VARIANT_TYPE("a(ayay)"));
  g_autoptr(GVariantBuilder) names = g_variant_builder_new(G_VARIANT_TYPE("a(uay)"));
  g_autoptr(GVariantBuilder) code = g_variant_builder_new(G_VARIANT_TYPE("a(aymai)"));
  for (guint i = 0; i < program->files->len; i++) {
    const SourceFile *file = program_file(program, (int)i);
    g_variant_builder_add(files, "(^ay^ay)", file->name, file->text ? file->text : "");
  }
  for (int label = 0; label < program->label_count; label++)
    if (program->label_name[label])
      g_variant_builder_add(names, "(u^ay)", label, program->label_name[label]);
  for (int i = 0; i < program_length(program); i++) {
    Instruction in = *program_at(program, i);
    const GArray *items = g_steal_pointer(&in.items);
    g_variant_builder_add(code, "(@aym@ai)", array_of("y", &in, sizeof in, 1),
                          items ? array_of("i", items->data, items->len, sizeof(int32_t)) : NULL);
  }
  g_autoptr(GVariant) all = g_variant_ref_sink(g_variant_new(FORMAT, files, names, code));
  LLVMContextRef context = LLVMGetModuleContext(module);
  Value bytes = LLVMMDStringInContext(context, g_variant_get_data(all), g_variant_get_size(all));
  LLVMAddNamedMetadataOperand(module, METADATA, LLVMMDNodeInContext(context, &bytes, 1));
}

static bool add_instruction(Program *program, GVariant *bytes, GVariant *items) {
  size_t size;
  const void *data = g_variant_get_fixed_array(bytes, &size, 1);
  Instruction in;
  if (size != sizeof in)
    return false;
  memcpy(&in, data, size);
  data = items ? g_variant_get_fixed_array(items, &size, sizeof(int32_t)) : NULL;
  in.items =
      items ? g_array_append_vals(g_array_new(false, false, sizeof(int32_t)), data, size) : NULL;
  program_append(program, in);
  return opcode_info(in.op) && (guint)in.file < program->files->len;
}

static bool reserve_label(Program *program, guint32 label) {
  if (label >= (guint32)program_label_limit(program))
    return false;
  program_reserve_label(program, (int)label);
  return true;
}

static Program *program_of(GVariant *all) {
  g_autoptr(GVariantIter) files = NULL, names = NULL, code = NULL;
  g_variant_get(all, FORMAT, &files, &names, &code);
  const char *name, *text;
  if (!g_variant_iter_next(files, "(^&ay^&ay)", &name, &text))
    return NULL;
  g_autoptr(Program) program = program_new(name, text);
  while (g_variant_iter_next(files, "(^&ay^&ay)", &name, &text))
    program_add_file(program, name, text);
  bool is_sound = true;
  for (GVariant *bytes, *items; g_variant_iter_loop(code, "(@aym@ai)", &bytes, &items);)
    is_sound &= add_instruction(program, bytes, items);
  for (int i = 0; is_sound && i < program_length(program); i++)
    if (opcode_has_label(program_at(program, i)->op))
      is_sound = reserve_label(program, program_at(program, i)->label);
  for (guint32 label; g_variant_iter_next(names, "(u^&ay)", &label, &name);)
    if ((is_sound &= reserve_label(program, label) && !program->label_name[label]))
      program->label_name[label] = g_strdup(name);
  return is_sound ? g_steal_pointer(&program) : NULL;
}

GPtrArray *assembly_extract(LLVMModuleRef module, const char *path, GError **error) {
  unsigned count = LLVMGetNamedMetadataNumOperands(module, METADATA);
  g_autofree Value *nodes = g_new(Value, count);
  LLVMGetNamedMetadataOperands(module, METADATA, nodes);
  g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)program_free);
  for (unsigned i = 0; i < count; i++) {
    unsigned size;
    const char *data = LLVMGetMDString(operand_of(nodes[i], 0), &size);
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GVariant) all =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(FORMAT), bytes, false));
    Program *program = program_of(all);
    if (!program) {
      fail(error, path, "its assembly is damaged or from another release; compile it again");
      return NULL;
    }
    g_ptr_array_add(programs, program);
  }
  return g_steal_pointer(&programs);
}
