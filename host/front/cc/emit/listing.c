#include "front/cc/emit/listing.h"

static void clear_scope(void *scope) {
  g_free(((Scope *)scope)->name);
}

Listing *listing_new(const char *name) {
  Listing *listing = g_new(Listing, 1);
  *listing = (Listing){program_new(name, NULL),
                       g_array_new(false, false, sizeof(Line)),
                       g_array_new(false, false, sizeof(Line)),
                       g_array_new(false, false, sizeof(Scope)),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                       g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
  g_array_set_clear_func(listing->scopes, clear_scope);
  return listing;
}

void listing_free(Listing *listing) {
  g_clear_pointer(&listing->program, program_free);
  g_array_unref(listing->code);
  g_array_unref(listing->data);
  g_array_unref(listing->scopes);
  g_hash_table_unref(listing->files);
  g_ptr_array_unref(listing->names);
  g_ptr_array_unref(listing->bindings);
  g_ptr_array_unref(listing->places);
  g_free(listing);
}

int listing_label(Listing *listing, const char *name) {
  g_ptr_array_add(listing->names, g_strdup(name));
  return (int)listing->names->len - 1;
}

int listing_block_label(Listing *listing, Block *block) {
  if (block->label < 0)
    block->label = listing_label(listing, NULL);
  return block->label;
}

Line *lines_add(GArray *lines, Instruction instruction, Origin origin) {
  instruction.file = origin.file;
  instruction.line = origin.line;
  g_array_append_vals(lines, &(Line){instruction, origin.scope, .c_scope = origin.c_scope}, 1);
  return &g_array_index(lines, Line, lines->len - 1);
}

void listing_place_data(Listing *listing) {
  g_array_append_vals(listing->code, listing->data->data, listing->data->len);
  g_array_set_size(listing->data, 0);
}

void listing_add_entry(Listing *listing, int label, int code, int results) {
  lines_add(listing->data, (Instruction){OP_LB, .label = label, .opt = 1}, (Origin){0});
  lines_add(listing->data, (Instruction){OP_WENTRY, .label = code, .mode = results}, (Origin){0});
}

int listing_add_files(Listing *listing, const Program *program) {
  int first = (int)listing->program->files->len;
  for (int i = 0; i < (int)program->files->len; i++)
    program_add_file(listing->program, program_file(program, i)->name,
                     program_file(program, i)->text);
  return first;
}

Instruction remark_of(int kind, const int32_t *numbers, int count, const char *text) {
  GArray *items = g_array_append_vals(g_array_new(false, false, sizeof(int32_t)), numbers, count);
  for (; *text; text++)
    g_array_append_vals(items, &(int32_t){(uint8_t)*text}, 1);
  return (Instruction){OP_REM, .value = kind, .items = items};
}
