#include "front/cc/link/part.h"

#include "front/cc/link/symbols.h"
#include "program/print.h"
#include "program/word.h"

#define STUB_FILE "(undefined)"

static bool is_missing(Value symbol) {
  return LLVMIsAFunction(symbol)
             ? is_foreign(symbol) ||
                   (LLVMIsDeclaration(symbol) && g_str_has_prefix(name_of(symbol), "__helper_"))
             : LLVMIsDeclaration(symbol) && !device_name_of(symbol);
}

void part_keep_names(Foreign *foreign, LLVMModuleRef module) {
  g_autoptr(GPtrArray) symbols = symbols_of(module);
  EACH (struct LLVMOpaqueValue, symbol, symbols)
    if (symbol_is_exported(symbol) || is_missing(symbol))
      foreign_share(foreign, name_of(symbol));
}

void part_add_stubs(Foreign *foreign, LLVMModuleRef module, GHashTable *defined) {
  Listing *listing = foreign->listing;
  Origin origin = {.file = program_add_file(listing->program, STUB_FILE, NULL)};
  g_autoptr(GPtrArray) symbols = symbols_of(module);
  EACH (struct LLVMOpaqueValue, symbol, symbols) {
    if (!is_missing(symbol) || g_hash_table_contains(defined, name_of(symbol)))
      continue;
    int label = GPOINTER_TO_INT(g_hash_table_lookup(foreign->labels, name_of(symbol))) - 1;
    GArray *lines = LLVMIsAFunction(symbol) ? listing->code : listing->data;
    lines_add(lines, (Instruction){OP_LB, .label = label, .opt = 1}, origin);
    lines_add(lines,
              LLVMIsAFunction(symbol) ? (Instruction){OP_WRUNTIME, .mode = SERVICE_ABORT}
                                      : (Instruction){.op = OP_WOBJECT},
              origin);
  }
}

// The first instruction is the jump to the start of a program.
void part_print(GString *out, const Program *part) {
  g_autofree Program *own = g_memdup2(part, sizeof *part);
  g_autoptr(GArray) code = own->code = g_array_new(false, false, sizeof(Instruction));
  for (int i = 1; i < program_length(part); i++)
    if (!g_str_equal(program_file(part, program_at(part, i)->file)->name, STUB_FILE))
      g_array_append_vals(code, program_at(part, i), 1);
  program_print(out, own);
}
