// The debugger's view of the vm.
#pragma once

#include "machines/outcome/halt.h"
#include "machines/vm/machine.h"

typedef struct VmHalt VmHalt;

// It gives the machine a copy of the program, which a change of mode rewrites. So call it before
// the steps are made.
VmHalt *vm_halt_new(Machine *m, HaltHandler *handler);
void vm_halt_free(VmHalt *vm);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(VmHalt, vm_halt_free)

// Whether the program pauses at this stop.
bool vm_halt_is_due(const VmHalt *vm, const Step *stop);

// Hands the machine to the debugger, once the outcome is filled in. True if the program goes on.
bool vm_halt_report(VmHalt *vm, const Step *step);
