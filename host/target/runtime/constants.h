// What the modules for constants in the flash share.
#pragma once

#include "flash.h"
#include "kernel.h"

#define name t11 // as NUMBER_OF gives it

#define UNLESS_CONSTANT(pointer, a, b, label) \
  lw b, root, AT_FIRST_CONSTANT; WITHOUT_GENERATION(a, pointer); sub a, a, b; \
  lw b, root, AT_CONSTANTS_SPAN; bgeu a, b, label
