// Assembles the loader and the runtime. Their sources are in host/target/runtime; the build
// preprocesses each .s file there, embeds it as a module, and checks it. The modules are part of
// the tools, so a fault in one is fatal.
#pragma once

#include "back/native/rows.h"

// The R registers that the support library may take, a bit for each. It keeps the value of a `used`
// one, meanwhile, in the X register of the same number.
typedef struct {
  uint64_t spare, used;
  RowSet named;  // by the program's words, if it has contexts or handlers
  bool has_tags; // some may hold a narrow value
} Lendable;

typedef struct {
  GArray *words;       // uint32_t
  GHashTable *symbols; // a label's name to its address
  GPtrArray *gates;    // the names of the kernel's entries, in the order of their gates
  int support_start;   // the words from here on are unprivileged
  uint64_t borrowed;   // the spare registers that they change
  uint64_t saved;      // and the used ones
  RowSet support_rows; // all that they name
  int row_bytes;       // that a thread needs to keep its registers
} NativeCode;

void native_code_clear(NativeCode *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NativeCode, native_code_clear)

// From address 0.
NativeCode native_assemble_loader(void);

// From OSE_FIRST_GATE: the gates, the kernel and the support library, of the named modules and
// those that they say they use.
NativeCode native_assemble_runtime(const char *const *modules, Lendable lendable);

// The address of a label, which must exist.
int native_symbol(const NativeCode *code, const char *name);
int native_symbol_if_any(const NativeCode *code, const char *name); // else 0

// The word with which a program calls an entry of either kind.
Native native_call_of(const NativeCode *code, const char *entry);
