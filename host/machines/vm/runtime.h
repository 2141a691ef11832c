// The services of WRUNTIME.
#pragma once

#include "machines/vm/machine.h"
#include "program/word.h"

bool runtime_serve(Machine *m, Service service);
