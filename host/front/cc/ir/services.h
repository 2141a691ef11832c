// The runtime's services, which C calls as __osecpu_NAME.
#pragma once

#include "front/cc/ir/llvm.h"
#include "program/word.h"

#define BUILT_IN "__osecpu_"

// SERVICE_COUNT if the function is none.
Service service_of(Value function);
int service_results(Service service);
bool is_call_of(Value in, Service service);

// Whether the function is a service in which other code of the program may run.
bool involves_contexts(Value function);
