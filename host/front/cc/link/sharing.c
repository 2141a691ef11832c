#include "front/cc/link/sharing.h"

Sharing sharing_of(LLVMModuleRef module) {
  return (Sharing){LLVMGetNamedFunction(module, "__osecpu_spawn") != NULL,
                   LLVMGetNamedFunction(module, "__osecpu_handle") != NULL};
}

static void define(LLVMModuleRef module, const char *name, bool value) {
  Value flag = LLVMGetNamedGlobal(module, name);
  if (flag)
    LLVMSetInitializer(flag, LLVMConstInt(LLVMGlobalGetValueType(flag), value, false));
}

void sharing_define(LLVMModuleRef module, Sharing sharing) {
  define(module, "__has_threads", sharing.has_threads);
  define(module, "__has_handlers", sharing.has_handlers);
}
