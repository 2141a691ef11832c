// Reads and joins LLVM's modules, the C library among them.
#pragma once

#include "front/cc/ir/llvm.h"

typedef struct LLVMOpaqueModule Module;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, LLVMDisposeModule)

// It owns every module that it makes.
typedef struct {
  LLVMContextRef context;
  const GPtrArray *wrapped; // names, as for ld's --wrap; or NULL
  char *complaint;
  GBytes *library;
} Bitcode;

Bitcode *bitcode_new(const GPtrArray *wrapped);
void bitcode_free(Bitcode *bitcode);

Module *bitcode_empty(const Bitcode *bitcode);
// Reads each function only when it is joined. The bytes must last until then.
Module *bitcode_open(Bitcode *bitcode, const char *path, GBytes *bytes, GError **error);
void bitcode_wrap(const Bitcode *bitcode, Module *module);
// Takes over `module`.
bool bitcode_join(Bitcode *bitcode, Module *into, Module *module, const char *path, GError **error);
// Takes only what the module lacks.
bool bitcode_add_library(Bitcode *bitcode, Module *module, GError **error);
