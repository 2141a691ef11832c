#include "front/cc/link/link.h"

#include "base/file.h"
#include "front/cc/emit/finish.h"
#include "front/cc/emit/foreign.h"
#include "front/cc/ir/versions.h"
#include "front/cc/link/assembly.h"
#include "front/cc/link/barriers.h"
#include "front/cc/link/constructors.h"
#include "front/cc/link/formats.h"
#include "front/cc/link/handlers.h"
#include "front/cc/link/map.h"
#include "front/cc/link/names.h"
#include "front/cc/link/part.h"
#include "front/cc/link/sharing.h"
#include "front/cc/link/symbols.h"
#include "front/cc/link/tables.h"
#include "front/cc/link/undefined.h"
#include "front/cc/passes/checks/strict.h"
#include "front/cc/passes/lower/builtins.h"
#include "front/cc/passes/lower/gotos.h"
#include "front/cc/passes/optimise.h"
#include "front/cc/select/module.h"
#include "program/verify.h"
#include <elf.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <string.h>

#define TARGET "i386-unknown-none-elf"

enum { LARGEST_LIBRARY = 64 << 20 };

// As clang's, but only words are native.
static const char data_layout[] = "e-m:e-p:32:32-f64:32:64-n32-S32";

typedef struct LLVMOpaqueModule Module;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, LLVMDisposeModule)

struct Linker {
  char *name, *complaint;
  LLVMContextRef context;
  Module *module;
  GPtrArray *assembly; // Program
  GBytes *library;
  LinkOptions options;
  Symbols symbols;
  Compilation last;
};

static void note_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
  Linker *linker = context;
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
    return;
  g_clear_pointer(&linker->complaint, LLVMDisposeMessage);
  linker->complaint = LLVMGetDiagInfoDescription(diagnostic);
}

static Module *new_module(const Linker *linker) {
  Module *module = LLVMModuleCreateWithNameInContext("program", linker->context);
  LLVMSetTarget(module, TARGET);
  LLVMSetDataLayout(module, data_layout);
  return module;
}

Linker *linker_new(const char *name, LinkOptions options) {
  optimise_set_up();
  Linker *linker = g_new(Linker, 1);
  *linker = (Linker){g_strdup(name), .context = LLVMContextCreate(),
                     .assembly = g_ptr_array_new_with_free_func((GDestroyNotify)program_free),
                     .options = options, .symbols = symbols_new()};
  LLVMContextSetDiagnosticHandler(linker->context, note_diagnostic, linker);
  linker->module = new_module(linker);
  return linker;
}

void linker_free(Linker *linker) {
  g_clear_pointer(&linker->last.listing, listing_free);
  symbols_clear(&linker->symbols);
  LLVMContextDispose(linker->context);
  LLVMDisposeMessage(linker->complaint);
  g_ptr_array_unref(linker->assembly);
  g_bytes_unref(linker->library);
  g_free(linker->name);
  g_free(linker);
}

// Reads each function only when it is linked. The bytes must last until then.
static Module *open_bitcode(Linker *linker, const char *path, GBytes *bytes, GError **error) {
  int version = version_of_bitcode(bytes);
  if (version && version != LLVM_VERSION_MAJOR) {
    fail(error, path, "it was compiled with LLVM %d, and this osecpu-cc has %d; compile it again",
         version, LLVM_VERSION_MAJOR);
    return NULL;
  }
  size_t size;
  const char *start = g_bytes_get_data(bytes, &size);
  Module *module = NULL;
  if (size >= SELFMAG && !memcmp(start, ELFMAG, SELFMAG))
    fail(error, path, "it was compiled for another machine, to ELF; build it with osecpu-cc");
  else if (LLVMGetBitcodeModuleInContext2(
               linker->context, LLVMCreateMemoryBufferWithMemoryRange(start, size, path, false),
               &module))
    fail(error, path, "this is neither C, assembly nor the output of osecpu-cc -c");
  else if (!g_str_equal(LLVMGetTarget(module), TARGET))
    fail(error, path, "it was compiled for another machine; build it with osecpu-cc");
  else
    return module;
  return NULL;
}

static bool join(Linker *linker, Module *into, Module *module, const char *path, GError **error) {
  return !LLVMLinkModules2(into, module) || fail(error, path, "%s", linker->complaint);
}

static void wrap(const Linker *linker, Module *module) {
  for (guint i = 0; linker->options.wrapped && i < linker->options.wrapped->len; i++)
    symbols_wrap(module, linker->options.wrapped->pdata[i]);
}

bool linker_add_bitcode(Linker *linker, const char *path, GBytes *bitcode, GError **error) {
  g_autoptr(Module) module = open_bitcode(linker, path, bitcode, error);
  if (!module)
    return false;
  g_autofree char *source = g_strdup(LLVMGetSourceFileName(module, &(size_t){0}));
  if (!assembly_is_empty(LLVMGetModuleInlineAsm(module, &(size_t){0})))
    return fail(error, source, "inline assembly is not supported, outside a function either");
  wrap(linker, module);
  g_autoptr(GPtrArray) programs = assembly_extract(module, path, error);
  if (!programs)
    return false;
  EACH (Program, program, programs)
    symbols_add_assembly(&linker->symbols, program);
  g_ptr_array_extend_and_steal(linker->assembly, g_steal_pointer(&programs));
  if (!symbols_add(&linker->symbols, module, path, linker->options.first_wins, error) ||
      !join(linker, linker->module, g_steal_pointer(&module), path, error))
    return false;
  symbols_note_source(&linker->symbols, linker->module, source);
  return true;
}

void linker_add_assembly(Linker *linker, Program *program) {
  g_ptr_array_add(linker->assembly, program);
  symbols_add_assembly(&linker->symbols, program);
  assembly_embed(linker->module, program);
}

void linker_want(Linker *linker, const char *name) {
  g_hash_table_add(linker->symbols.wanted, (char *)g_intern_string(name));
}

bool linker_lacks(const Linker *linker, const char *name) {
  return g_hash_table_contains(linker->symbols.wanted, name) &&
         !g_hash_table_contains(linker->symbols.defined, name);
}

GPtrArray *linker_names_in(Linker *linker, const char *path, GBytes *bitcode, GError **error) {
  g_autoptr(Module) module = open_bitcode(linker, path, bitcode, error);
  g_autoptr(GPtrArray) programs = module ? assembly_extract(module, path, error) : NULL;
  return programs ? symbols_exported(module, programs) : NULL;
}

GBytes *linker_bitcode(Linker *linker, bool is_shared) {
  if (is_shared)
    symbols_share(linker->module);
  LLVMSetSourceFileName(linker->module, linker->name, strlen(linker->name));
  LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(linker->module);
  return g_bytes_new_with_free_func(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer),
                                    (GDestroyNotify)LLVMDisposeMemoryBuffer, buffer);
}

// Takes only what the module lacks.
static bool add_library(Linker *linker, Module *module, GError **error) {
  g_autofree char *path = file_shipped("libc.bc");
  if (!linker->library && !(linker->library = file_read(path, LARGEST_LIBRARY, error)))
    return false;
  Module *library = open_bitcode(linker, path, linker->library, error);
  if (!library)
    return false;
  wrap(linker, library);
  g_autoptr(GPtrArray) symbols = symbols_of(library);
  EACH (struct LLVMOpaqueValue, symbol, symbols)
    if (!LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage)
      LLVMSetLinkage(symbol, LLVMLinkOnceAnyLinkage);
  return join(linker, module, library, path, error);
}

static void declare(Module *module, const char *name) {
  if (!symbol_named(module, name))
    LLVMAddFunction(
        module, name,
        LLVMFunctionType(LLVMVoidTypeInContext(LLVMGetModuleContext(module)), NULL, 0, false));
}

// Only the names in `kept` stay visible, and so the rest may be inlined or dropped.
static void close_module(Module *module, GHashTable *kept, const char *entry) {
  g_autoptr(GPtrArray) symbols = symbols_of(module);
  EACH (struct LLVMOpaqueValue, symbol, symbols) {
    if (LLVMIsDeclaration(symbol))
      continue;
    bool is_kept =
        g_hash_table_contains(kept, name_of(symbol)) || g_str_equal(name_of(symbol), entry);
    if (LLVMGetLinkage(symbol) == LLVMAppendingLinkage)
      LLVMDeleteGlobal(symbol);
    else if (!symbol_is_local(symbol))
      LLVMSetLinkage(symbol, is_kept ? LLVMExternalLinkage : LLVMInternalLinkage);
  }
}

// The calls that lowering made are to helpers in the library, which get a module of their own.
static bool add_helpers(Linker *linker, Module *module, GError **error) {
  g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(Module) helpers = new_module(linker);
  EACH_FUNCTION (function, module)
    if (LLVMIsDeclaration(function) && g_str_has_prefix(name_of(function), "__helper_")) {
      g_hash_table_add(wanted, g_strdup(name_of(function)));
      declare(helpers, name_of(function));
    }
  if (!g_hash_table_size(wanted))
    return true;
  if (!add_library(linker, helpers, error))
    return false;
  close_module(helpers, wanted, "");
  optimise(helpers, false);
  if (!join(linker, module, g_steal_pointer(&helpers), linker->name, error))
    return false;
  EACH_FUNCTION (function, module)
    if (g_hash_table_contains(wanted, name_of(function)))
      LLVMSetLinkage(function, LLVMInternalLinkage);
  return true;
}

static const char *choose_entry(const Linker *linker, Module *module, GHashTable *shared,
                                GError **error) {
  Value start = symbol_named(module, "main");
  start = start ? symbol_behind_aliases(start) : NULL;
  if (start && (!LLVMIsAFunction(start) || LLVMIsDeclaration(start)))
    start = NULL;
  if (!start && !g_hash_table_contains(shared, "main"))
    fail(error, linker->name, "undefined reference to 'main'");
  if (start) {
    remove_attribute(start, "alwaysinline");
    add_attribute(start, LLVMAttributeFunctionIndex, "noinline", 0);
  }
  return *error ? NULL : start && LLVMCountParams(start) ? "__start_with_arguments" : "__start";
}

// Replaces what the last compilation left by a copy of the files.
static Module *start_compilation(Linker *linker) {
  g_clear_pointer(&linker->last.listing, listing_free);
  g_clear_pointer(&linker->last.module, LLVMDisposeModule);
  gotos_make_switches(linker->module);
  builtins_restore(linker->module);
  strict_floats_relax(linker->module);
  linker->last = (Compilation){LLVMCloneModule(linker->module), listing_new(linker->name),
                               linker->symbols.sources};
  check_source(linker->last.module);
  return linker->last.module;
}

static bool compile(Linker *linker, bool for_size, GError **error) {
  Module *module = start_compilation(linker);
  Listing *listing = linker->last.listing;
  g_autoptr(Foreign) foreign = foreign_new(listing, linker->assembly);
  const char *entry = choose_entry(linker, module, foreign->labels, error);
  if (!entry || !constructors_gather(module, error))
    return false;
  declare(module, entry);
  EACH (char, name, foreign->wanted)
    declare(module, name);
  formats_define_needs(module, linker->assembly->len);
  if (!add_library(linker, module, error))
    return false;
  sharing_define(module, sharing_of(module));
  names_settle(module, foreign->labels, linker->symbols.wanted);
  tables_gather(module);
  if (!undefined_check(module, foreign->labels, error) || !handlers_check(module, error))
    return false;
  barriers_lower(module);
  close_module(module, foreign->labels, entry);
  optimise(module, for_size);
  return add_helpers(linker, module, error) &&
         select_module(listing, module, entry, foreign->labels, error) &&
         foreign_append(foreign, error);
}

static bool compile_part(Linker *linker, GError **error) {
  Module *module = start_compilation(linker);
  Listing *listing = linker->last.listing;
  g_autoptr(Foreign) foreign = foreign_new(listing, linker->assembly);
  if (!constructors_gather(module, error))
    return false;
  part_keep_names(foreign, module);
  names_settle(module, foreign->labels, linker->symbols.wanted);
  barriers_lower(module);
  close_module(module, foreign->labels, "");
  optimise(module, false);
  declare(module, "__start");
  EACH (char, name, foreign->wanted)
    declare(module, name);
  part_keep_names(foreign, module);
  if (!select_module(listing, module, "__start", foreign->labels, error))
    return false;
  part_add_stubs(foreign, module, linker->symbols.defined);
  return foreign_append(foreign, error);
}

static Program *finish(const Linker *linker, GError **error) {
  g_autoptr(Program) program = listing_finish(linker->last.listing);
  return program_verify(program, error) ? g_steal_pointer(&program) : NULL;
}

Program *linker_program(Linker *linker, bool for_size, GError **error) {
  return compile(linker, for_size, error) ? finish(linker, error) : NULL;
}

Program *linker_part(Linker *linker, GError **error) {
  return compile_part(linker, error) ? finish(linker, error) : NULL;
}

Program *linker_program_or_part(Linker *linker, bool *is_part, GError **error) {
  g_autoptr(GError) ignored = NULL;
  Program *program = linker_program(linker, false, &ignored);
  *is_part = !program;
  return program ? program : linker_part(linker, error);
}

LLVMModuleRef linker_compiled(const Linker *linker) {
  return linker->last.module;
}

void linker_append_map(GString *out, const Linker *linker, const Program *program) {
  map_append(out, &linker->last, program);
}
