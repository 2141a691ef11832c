// Tells the C library who may share its state, so that a program pays only for the guards that it
// needs.
#pragma once

#include "front/cc/ir/llvm.h"

typedef struct {
  bool has_threads, has_handlers;
} Sharing;

// Both take a module that has the library already.
Sharing sharing_of(LLVMModuleRef module);
void sharing_define(LLVMModuleRef module, Sharing sharing);
