// Which functions may lead to which. A call through a pointer, or of assembly or another
// compartment, may lead to every function that has unknown callers.
#pragma once

#include "front/cc/ir/llvm.h"

typedef struct CallGraph CallGraph;

// It stays right while no call of the program's own functions is added.
CallGraph *call_graph_new(LLVMModuleRef module);
void call_graph_free(CallGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallGraph, call_graph_free)

// Whether the function may be called while it is running.
bool call_graph_reenters(const CallGraph *graph, Value function);
// Whether this call may lead to the function that makes it.
bool call_graph_comes_back(const CallGraph *graph, Value call);
// Whether an unknown caller, such as a handler or a thread, may lead to the function.
bool call_graph_starts_anywhere(const CallGraph *graph, Value function);
