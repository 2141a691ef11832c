// The assembler of the loader and the runtime, which are privileged native code. Their sources are
// in host/target/runtime; the build preprocesses each .s file there and embeds it as a module.
#pragma once

#include "base/error.h"
#include "native/word.h"

typedef struct {
  GArray *words;       // uint32_t
  GHashTable *symbols; // a label's name to its address
} NativeCode;

void native_code_clear(NativeCode *code);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NativeCode, native_code_clear)

// Assembles the named modules, and those that they say they use, to run from `origin`. The modules
// are part of the tools, so a fault in one is fatal.
NativeCode native_assemble(const char *const *modules, int origin);

// The address of a label, which must exist.
int native_symbol(const NativeCode *code, const char *name);
