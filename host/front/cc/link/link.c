#include "front/cc/link/link.h"

#include "base/file.h"
#include "front/cc/cache/cache.h"
#include "front/cc/emit/finish.h"
#include "front/cc/link/assembly.h"
#include "front/cc/link/barriers.h"
#include "front/cc/link/compile.h"
#include "front/cc/link/heat.h"
#include "front/cc/link/map.h"
#include "front/cc/link/rights.h"
#include "front/cc/passes/growth.h"
#include "front/cc/passes/optimise.h"
#include "program/verify.h"
#include <llvm-c/BitWriter.h>
#include <string.h>

enum { LARGEST_PROFILE = 1 << 28 };

struct Linker {
  char *name;
  LinkOptions options;
  Bitcode *bitcode;
  GPtrArray *compartments;
  GHashTable *wanted; // by the command line
  Listing *listing;   // the last compilation's
  GChecksum *key;     // or NULL
};

Linker *linker_new(const char *name, LinkOptions options) {
  optimise_set_up();
  Linker *linker = g_new(Linker, 1);
  *linker = (Linker){g_strdup(name),
                     options,
                     bitcode_new(options.wrapped),
                     g_ptr_array_new_with_free_func((GDestroyNotify)compartment_free),
                     .wanted = g_hash_table_new(g_str_hash, g_str_equal),
                     .key = cache_key_new()};
  return linker;
}

void linker_free(Linker *linker) {
  g_clear_pointer(&linker->listing, listing_free);
  g_ptr_array_unref(linker->compartments);
  bitcode_free(linker->bitcode);
  g_hash_table_unref(linker->wanted);
  g_clear_pointer(&linker->key, g_checksum_free);
  g_free(linker->name);
  g_free(linker);
}

static Compartment *find_compartment(const Linker *linker, const char *name) {
  int number = compartment_number(linker->compartments, name ? name : MAIN_NAME);
  return number < 0 ? NULL : linker->compartments->pdata[number];
}

// Makes it if need be. A guest shares its own with nothing.
static Compartment *compartment_for(Linker *linker, const char *name, const char *path,
                                    bool is_guest, GError **error) {
  Compartment *compartment = find_compartment(linker, name);
  if (compartment && (is_guest || compartment->guest))
    return fail(error, path, "the guest '%s' must be alone in its compartment", compartment->name),
           NULL;
  if (compartment || (name && !compartment_check_name(name, path, error)))
    return compartment;
  if (linker->compartments->len == MOST_COMPARTMENTS)
    return fail(error, path, "a program has at most %d compartments", MOST_COMPARTMENTS), NULL;
  compartment = compartment_new(name ? name : MAIN_NAME, bitcode_empty(linker->bitcode));
  if (name)
    compartment_mark(compartment->files, name);
  g_ptr_array_add(linker->compartments, compartment);
  return compartment;
}

// Rights come from the command line alone.
static bool check_assembly(const Program *program, GError **error) {
  for (int i = 0; i < program_length(program); i++)
    if (program_at(program, i)->op == OP_WCOMPARTMENT || program_at(program, i)->op == OP_WGRANT)
      return fail_at(error, program_place(program, i),
                     "what is linked with C cannot state compartments or grants; use "
                     "-fcompartment, --grant and --quota");
  return true;
}

static const char *home_of(Module *module, const char *compartment) {
  return compartment_mark_of(module) ? compartment_mark_of(module) : compartment;
}

bool linker_add_bitcode(Linker *linker, const char *path, GBytes *bitcode, const char *compartment,
                        GError **error) {
  g_autoptr(Module) module = bitcode_open(linker->bitcode, path, bitcode, error);
  Compartment *home =
      module ? compartment_for(linker, home_of(module, compartment), path, false, error) : NULL;
  if (!home)
    return false;
  if (linker->key) {
    cache_key_add_text(linker->key, path);
    cache_key_add_text(linker->key, compartment);
    cache_key_add_bytes(linker->key, bitcode);
  }
  g_autofree char *source = g_strdup(LLVMGetSourceFileName(module, &(size_t){0}));
  if (!assembly_is_empty(LLVMGetModuleInlineAsm(module, &(size_t){0})))
    return fail(error, source, "inline assembly is not supported, outside a function either");
  bitcode_wrap(linker->bitcode, module);
  g_autoptr(GPtrArray) programs = assembly_extract(module, path, error);
  if (!programs)
    return false;
  EACH (Program, program, programs) {
    if (!check_assembly(program, error))
      return false;
    symbols_add_assembly(&home->symbols, program);
  }
  g_ptr_array_extend_and_steal(home->assembly, g_steal_pointer(&programs));
  if (!symbols_add(&home->symbols, module, path, linker->options.first_wins, error) ||
      !bitcode_join(linker->bitcode, home->files, g_steal_pointer(&module), path, error))
    return false;
  symbols_note_source(&home->symbols, home->files, source);
  return true;
}

bool linker_add_assembly(Linker *linker, Program *program, const char *compartment,
                         GError **error) {
  g_autoptr(Program) owned = program;
  g_clear_pointer(&linker->key, g_checksum_free);
  Compartment *home = compartment_for(linker, compartment, program_name(program), false, error);
  if (!home || !check_assembly(program, error))
    return false;
  g_ptr_array_add(home->assembly, g_steal_pointer(&owned));
  symbols_add_assembly(&home->symbols, program);
  assembly_embed(home->files, program);
  return true;
}

bool linker_add_guest(Linker *linker, Program *program, const char *name, GError **error) {
  g_autoptr(Program) owned = program;
  g_clear_pointer(&linker->key, g_checksum_free);
  if (program->has_wide)
    return fail(error, program_name(program), "a guest cannot have integers of more than 32 bits");
  Compartment *home = compartment_for(linker, name, program_name(program), true, error);
  if (!home || !check_assembly(program, error))
    return false;
  home->guest = g_steal_pointer(&owned);
  g_hash_table_add(home->symbols.defined, (char *)home->name);
  return true;
}

GChecksum *linker_key(const Linker *linker) {
  return linker->key ? g_checksum_copy(linker->key) : NULL;
}

void linker_want(Linker *linker, const char *name) {
  g_hash_table_add(linker->wanted, (char *)g_intern_string(name));
}

bool linker_lacks(const Linker *linker, const char *name, const char *compartment) {
  const Compartment *home = find_compartment(linker, compartment);
  if (home && g_hash_table_contains(home->symbols.wanted, name))
    return !g_hash_table_contains(home->symbols.defined, name);
  bool is_wanted = g_hash_table_contains(linker->wanted, name);
  EACH (Compartment, any, linker->compartments) {
    if (g_hash_table_contains(any->symbols.defined, name))
      return false;
    is_wanted |= g_hash_table_contains(any->symbols.wanted, name);
  }
  return is_wanted;
}

GPtrArray *linker_names_in(Linker *linker, const char *path, GBytes *bitcode,
                           const char **compartment, GError **error) {
  g_autoptr(Module) module = bitcode_open(linker->bitcode, path, bitcode, error);
  g_autoptr(GPtrArray) programs = module ? assembly_extract(module, path, error) : NULL;
  if (!programs)
    return NULL;
  *compartment = home_of(module, *compartment);
  return symbols_exported(module, programs);
}

static Compartment *only_compartment(Linker *linker, GError **error) {
  Compartment **all = (Compartment **)linker->compartments->pdata;
  if (!linker->compartments->len)
    return compartment_for(linker, NULL, linker->name, false, error);
  if (linker->compartments->len > 1)
    fail(error, linker->name,
         "an object holds one compartment, and these files are in '%s' and '%s'", all[0]->name,
         all[1]->name);
  return *error ? NULL : all[0];
}

GBytes *linker_bitcode(Linker *linker, bool is_shared, GError **error) {
  Compartment *compartment = only_compartment(linker, error);
  if (!compartment)
    return NULL;
  if (is_shared)
    symbols_share(compartment->files);
  LLVMSetSourceFileName(compartment->files, linker->name, strlen(linker->name));
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(compartment->files);
  return g_bytes_new_with_free_func(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer),
                                    (GDestroyNotify)LLVMDisposeMemoryBuffer, buffer);
}

// The compartment that defines main() is the first, and has every right.
static bool order_compartments(Linker *linker, GError **error) {
  GPtrArray *all = linker->compartments;
  const Compartment *first = NULL;
  EACH (Compartment, compartment, all) {
    if (compartment->guest || !g_hash_table_contains(compartment->symbols.defined, "main"))
      continue;
    if (first)
      return fail(error, linker->name,
                  "'main' is multiply defined, in the compartments '%s' and '%s'", first->name,
                  compartment->name);
    first = compartment;
  }
  if (!first)
    return fail(error, linker->name, "undefined reference to 'main'");
  g_ptr_array_insert(all, 0, g_ptr_array_steal_index(all, compartment_number(all, first->name)));
  return rights_read(all, linker->options.grants, linker->options.quotas, error);
}

static Listing *new_listing(Linker *linker) {
  g_clear_pointer(&linker->listing, listing_free);
  return linker->listing = listing_new(linker->name);
}

static Program *finish(const Linker *linker, GError **error) {
  g_autoptr(Program) program = listing_finish(linker->listing);
  return program_verify(program, error) ? g_steal_pointer(&program) : NULL;
}

bool linker_follow_profile(Linker *linker, const char *path, GError **error) {
  g_autoptr(GBytes) text = file_read(path, LARGEST_PROFILE, error);
  g_autoptr(GHashTable) heat = text ? heat_read(path, text, error) : NULL;
  if (!heat)
    return false;
  if (linker->key)
    cache_key_add_bytes(linker->key, text);
  bool has_run = false;
  EACH (Compartment, compartment, linker->compartments)
    has_run |= heat_apply(heat, compartment->files);
  return has_run || fail(error, path,
                         "it names no line of this program; were its files compiled under other "
                         "paths, or with -g0?");
}

static int instructions_in(const Listing *listing) {
  int count = 0;
  for (guint i = 0; i < listing->code->len; i++) {
    Opcode op = g_array_index(listing->code, Line, i).instruction.op;
    count += op != OP_LB && op != OP_REM && op != OP_DATA && op != OP_WINIT && op != OP_WLINK;
  }
  return count;
}

typedef enum { GENEROUS, FRUGAL } Spending;

static bool compile(Linker *linker, bool for_size, Spending spending, GError **error) {
  return compile_program(new_listing(linker), linker->bitcode, linker->compartments, for_size,
                         spending == FRUGAL, error);
}

// Speed must not cost a program its place in the core's own memory.
Program *linker_program(Linker *linker, bool for_size, GError **error) {
  if (!order_compartments(linker, error) || !compile(linker, for_size, GENEROUS, error))
    return NULL;
  if (growth_may_not_fit(linker_compiled(linker), instructions_in(linker->listing)) &&
      !compile(linker, for_size, FRUGAL, error))
    return NULL;
  return finish(linker, error);
}

Program *linker_part(Linker *linker, GError **error) {
  Compartment *compartment = only_compartment(linker, error);
  return compartment && compile_part(new_listing(linker), compartment, error)
             ? finish(linker, error)
             : NULL;
}

Program *linker_program_or_part(Linker *linker, bool *is_part, GError **error) {
  g_autoptr(GError) ignored = NULL;
  bool must_be_whole = linker->compartments->len > 1;
  Program *program = linker_program(linker, false, must_be_whole ? error : &ignored);
  *is_part = !program;
  return program || must_be_whole ? program : linker_part(linker, error);
}

LLVMModuleRef linker_compiled(const Linker *linker) {
  return ((const Compartment *)linker->compartments->pdata[0])->module;
}

void linker_append_map(GString *out, const Linker *linker, const Program *program) {
  map_append(out, &(Compilation){linker->listing, linker->compartments}, program);
}
