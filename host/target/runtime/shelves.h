// The last descriptors are *shared*: each generation of one may stand for another object. The
// bounds of a generation's objects lie in memory, on a *shelf*, and the core's table is a cache of
// those. There the generation 0 says that a shared descriptor holds nothing.
#pragma once

#include "kernel.h"

// Goes to the label unless the pointer names a shared descriptor.
#define IF_UNSHARED(pointer, scratch, label) \
  srl scratch, pointer, FIELD_LOW(OSE_PTR_GENERATION) - SHARED_BITS; \
  or scratch, scratch, -(1 << SHARED_BITS); bne scratch, -1, label, LIKELY

// These two give a pointer to a shelf's first slot.
#define NUMBERED_SHELF(into, generation, none) \
  add into, generation, AT_SHELVES / 2 - 1; lhu into, root, into, 1; \
  bltu into, RETIRED + 1, none, UNLIKELY; advance into, root, into
#define FIND_SHELF(into, pointer, dead) \
  srl into, pointer, FIELD_LOW(OSE_PTR_GENERATION); NUMBERED_SHELF(into, into, dead)

#define SLOT_OF(into, pointer) NUMBER_OF(into, pointer); and into, into, SHARED_DESCRIPTORS - 1

// Takes the shelf in `into`.
#define SHELVED_BOUNDS(into, pointer, scratch, dead) \
  SLOT_OF(scratch, pointer); lw into, into, scratch, 2; bltu into, RETIRED + 1, dead, UNLIKELY
