// The sizes that follow from the geometry in rtl/core/osecpu_machine.vh. The runtime's assembly
// includes this file too.
#pragma once

#include "back/native/field.h"

#define CODE_WORDS (1 << OSE_CODE_BITS)

// Data stands in the middle of a pointer's addresses, so a pointer can stray to either side.
#define ADDRESS_SPACE (1 << OSE_ADDRESS_BITS)
#define DATA_BYTES (1 << OSE_DATA_BITS)
#define DATA_BASE (DATA_BYTES / 2)
#define DATA_END (DATA_BASE + DATA_BYTES)

// Devices lie outside the data, so that the kernel cannot mistake one's bounds for an object's.
#define BUILT_IN_BASE (DATA_BASE / 2)
#define WISHBONE_BASE DATA_END

// A pointer's bits above its address are its *name*: a generation and a descriptor.
#define NAME_BITS (32 - OSE_ADDRESS_BITS)
#define DESCRIPTOR_COUNT (1 << OSE_DESCRIPTOR_BITS)
#define LAST_GENERATION FIELD_ONES(OSE_PTR_GENERATION)

#define POINTER(descriptor, address) (PUT(OSE_PTR_DESCRIPTOR, descriptor) | (address))
#define POINTER_TAG (PUT(OSE_TAG_POINTER, 1) | 32)

// A descriptor's second word: the base and the end, each negated. Any bits between the two are
// ones.
#define BOUNDS(base, end)                                                                          \
  ((1 << FIELD_LOW(OSE_DESCRIPTOR_MINUS_BASE)) - (end) - (UNSIGNED(base) << NAME_BITS))

// An index is needed a cycle earlier than other operands are, but no result takes longer than a
// product.
#define LATENCY_AS_INDEX(latency) ((latency) < OSE_LATENCY_MULTIPLY ? (latency) + 1 : (latency))
