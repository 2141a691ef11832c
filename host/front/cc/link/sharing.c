#include "front/cc/link/sharing.h"

#include "front/cc/ir/services.h"

static void note_service(Traits *traits, Service service) {
  traits->has_handlers |= service == SERVICE_HANDLE;
  traits->has_threads |= service == SERVICE_SPAWN;
  traits->recovers |= service == SERVICE_TRY;
}

static void note_services(Traits *traits, const Compartment *compartment) {
  EACH_FUNCTION (function, compartment->module)
    if (LLVMGetFirstUse(function))
      note_service(traits, service_of(function));
  EACH (Program, program, compartment->assembly)
    for (int i = 0; i < program_length(program); i++)
      if (program_at(program, i)->op == OP_WRUNTIME)
        note_service(traits, program_at(program, i)->mode);
}

Traits sharing_traits(const GPtrArray *compartments) {
  Traits traits = {.has_compartments = compartments->len > 1};
  EACH (Compartment, compartment, compartments)
    note_services(&traits, compartment);
  return traits;
}

bool sharing_is_set(Module *module, const char *name) {
  Value global = LLVMGetNamedGlobal(module, name);
  if (global)
    EACH_USE (use, global)
      if (LLVMIsAStoreInst(LLVMGetUser(use)))
        return true;
  return false;
}

static void define(Module *module, const char *name, bool value) {
  Value flag = LLVMGetNamedGlobal(module, name);
  if (flag)
    LLVMSetInitializer(flag, LLVMConstInt(LLVMGlobalGetValueType(flag), value, false));
}

void sharing_define_traits(Module *module, Traits traits) {
  define(module, "__has_threads", traits.has_threads);
  define(module, "__has_handlers", traits.has_handlers);
  define(module, "__for_size", traits.for_size);
}

// A compartment may be handed any kind of stream that another can open.
void sharing_define(const GPtrArray *compartments, Traits traits) {
  EACH (Compartment, compartment, compartments) {
    sharing_define_traits(compartment->module, traits);
    EACH (Compartment, other, compartments)
      for (const char *const *flag =
               (const char *[]){"__has_files", "__has_cookies", "__keeps_lines", NULL};
           *flag; flag++)
        if (other != compartment && sharing_is_set(other->module, *flag))
          define(compartment->module, *flag, true);
  }
}
