#include "front/cc/link/map.h"

#include "back/translate/translate.h"
#include "target/runtime/layout.h"
#include <string.h>

#define LIBRARY "(C library)"

typedef struct {
  long code, data, objects;
} Size;

// The whole program's parts are files, and theirs are functions and variables.
typedef struct {
  const char *name;
  Size size;
  GHashTable *parts; // Row, by name
} Row;

static void row_free(void *row) {
  g_hash_table_unref(((Row *)row)->parts);
  g_free(row);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Row, row_free)

static Row *row_new(const char *name) {
  return g_memdup2(&(Row){g_intern_string(name),
                          .parts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, row_free)},
                   sizeof(Row));
}

// Adds to the row, and to its part and that one's part, as far as they are named.
static void charge(Row *row, const char *part, const char *inner_part, Size size) {
  row->size = (Size){row->size.code + size.code, row->size.data + size.data,
                     row->size.objects + size.objects};
  if (!part)
    return;
  Row *inner = g_hash_table_lookup(row->parts, part);
  if (!inner) {
    inner = row_new(part);
    g_hash_table_insert(row->parts, (char *)inner->name, inner);
  }
  charge(inner, inner_part, NULL, size);
}

// A listing and its program have the same instructions, but for labels and remarks.
static bool is_counted(const Instruction *in) {
  return in->op != OP_LB && in->op != OP_REM;
}

// The native words of each of those, in order.
static GArray *count_words(const Program *program, const GArray *origins) {
  g_autofree int *words = g_new0(int, program_length(program));
  for (guint i = 0; i < origins->len; i++)
    if (g_array_index(origins, int, i) != NO_INSTRUCTION)
      words[g_array_index(origins, int, i)]++;
  GArray *counts = g_array_new(false, false, sizeof(int));
  for (int i = 0; i < program_length(program); i++)
    if (is_counted(program_at(program, i)))
      g_array_append_val(counts, words[i]);
  return counts;
}

// Inlined code counts for the function that it was written in.
static void charge_code(Row *all, const Compilation *compilation, const Program *files,
                        const GArray *words) {
  const Listing *listing = compilation->listing;
  const Compartment *compartment = compilation->compartments->pdata[0];
  for (guint i = 0, count = 0; i < listing->code->len; i++) {
    const Line *line = &g_array_index(listing->code, Line, i);
    const Instruction *in = &line->instruction;
    if (in->op == OP_WCOMPARTMENT)
      compartment = compilation->compartments->pdata[in->mode];
    if (!is_counted(in))
      continue;
    const char *name =
        line->scope ? g_array_index(listing->scopes, Scope, line->scope - 1).name : NULL;
    const char *file = in->line ? program_file(files, in->file)->name
                       : name   ? g_hash_table_lookup(compartment->symbols.sources, name)
                                : NULL;
    Size size = {.code = words ? g_array_index(words, int, count++) : 1};
    if (file || name)
      charge(all, file ? file : LIBRARY, name, size);
  }
}

static Value function_using(Value value) {
  EACH_USE (use, value) {
    Value user = LLVMGetUser(use);
    if (LLVMIsAInstruction(user))
      return function_of(user);
    if (!LLVMIsAGlobalValue(user) && (user = function_using(user)))
      return user;
  }
  return NULL;
}

// A variable that the optimiser made goes with a function that uses it.
static const char *source_of(const Compartment *compartment, Value global) {
  const char *name = name_of(global),
             *file = g_hash_table_lookup(compartment->symbols.sources, name);
  Value user = strchr(name, '.') || g_str_equal(name, "local") ? function_using(global) : NULL;
  if (!file && user)
    file = g_hash_table_lookup(compartment->symbols.sources, name_of(user));
  return file ? file : LIBRARY;
}

static const char *shown_name(const char *name) {
  if (g_str_has_prefix(name, ".str"))
    return "(strings)";
  if (g_str_has_prefix(name, ".compoundliteral"))
    return "(literals)";
  return g_str_equal(name, "local") || g_str_has_prefix(name, "local.") ? "(locals)" : name;
}

static void note_objects(GHashTable *objects, const Listing *listing, const GArray *lines) {
  for (guint i = 0; i < lines->len; i++) {
    const Instruction *in = &g_array_index(lines, Line, i).instruction;
    if (in->op == OP_LB && listing->names->pdata[in->label])
      g_hash_table_add(objects, listing->names->pdata[in->label]);
  }
}

static void charge_data(Row *all, const Listing *listing, const Compartment *compartment) {
  g_autoptr(GHashTable) objects = g_hash_table_new(g_str_hash, g_str_equal);
  note_objects(objects, listing, listing->code);
  note_objects(objects, listing, listing->data);
  EACH_GLOBAL (global, compartment->module) {
    const char *name = name_of(global);
    long bytes = object_size(LLVMGetModuleDataLayout(compartment->module), global);
    if (bytes >= 0)
      charge(all, source_of(compartment, global), shown_name(name),
             (Size){0, (bytes + 3) & ~3, g_hash_table_contains(objects, name)});
  }
}

static int largest_first(const void *first, const void *second) {
  const Row *a = first, *b = second;
  long difference = 4 * (b->size.code - a->size.code) + b->size.data - a->size.data;
  return difference ? (difference > 0 ? 1 : -1) : strcmp(a->name, b->name);
}

static void append_parts(GString *out, const Row *row, int depth) {
  g_autoptr(GList) parts = g_list_sort(g_hash_table_get_values(row->parts), largest_first);
  for (const GList *item = parts; item; item = item->next) {
    const Row *part = item->data;
    g_string_append_printf(out, "%7ld %7ld %7ld  %*s", part->size.code, part->size.data,
                           part->size.objects, 2 * depth, "");
    append_printable(out, part->name, -1);
    append_parts(g_string_append_c(out, '\n'), part, depth + 1);
  }
}

static void append_total(GString *out, const char *what, long used, long room, const char *unit) {
  g_string_append_printf(out, "%-7s %7ld %7ld  %s\n", what, used, room - used, unit);
}

static Size append_totals(GString *out, Footprint footprint) {
  Size used = {(long)footprint.words, (long)footprint.data_bytes, (long)footprint.objects};
  g_string_append_printf(out, "%7s %7s %7s\n", "", "used", "left");
  append_total(out, "code", used.code, CODE_WORDS, "words");
  append_total(out, "data", used.data, DATA_BYTES, "bytes; heap and stack get what is left");
  append_total(out, "objects", used.objects, MOST_OBJECTS,
               "heap blocks and locals get what is left");
  return used;
}

void map_append_totals(GString *out, const Program *program) {
  Footprint footprint = translate_footprint(program);
  append_totals(out, footprint);
  g_array_unref(footprint.origins);
}

void map_append(GString *out, const Compilation *compilation, const Program *program) {
  g_autoptr(Row) all = row_new("");
  EACH (Compartment, compartment, compilation->compartments)
    if (!compartment->guest)
      charge_data(all, compilation->listing, compartment);
  if (program) {
    Footprint footprint = translate_footprint(program);
    g_autoptr(GArray) origins = footprint.origins;
    g_autoptr(GArray) words = count_words(program, origins);
    charge_code(all, compilation, program, words);
    Size used = append_totals(out, footprint);
    charge(all, "(runtime and tables)", NULL,
           (Size){used.code - all->size.code, used.data - all->size.data,
                  used.objects - all->size.objects});
    g_string_append_c(out, '\n');
  } else {
    charge_code(all, compilation, compilation->listing->program, NULL);
  }
  g_string_append_printf(out, "%7s %7s %7s\n", program ? "code" : "instrs", "data", "objects");
  append_parts(out, all, 0);
}
