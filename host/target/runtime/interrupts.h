// The kernel's registers in the second file, where handlers run. The temporaries, zero, root and
// pointer_tag are as in the first; nothing else is.
#pragma once

#include "heap.h"

#define in_first_file prime // never 0 there
#define handler_of(source) K2##source
#define interrupted K27 // what get_fault gave
#define saved_high K28
#define saved_quotient K29
#define saved_remainder K2A
#define has_divided K1A
#define way_back K1B // the return address that a handler gets
#define empty_stack K1C
#define address_bits K1D

// For locals, with free_descriptor
#define local_count K30
#define next_local K31 // in bytes from DATA_BASE
#define newest_local K32
#define retired K33 // a list of descriptors,
#define retired_count K34
#define doomed K35 // and of those that the running sweep will revive
#define usable_count K36

// After the kernel has held them off. A handler may have done so too, by trapping or by wearing out
// its descriptors.
#define ALLOW_INTERRUPTS(scratch) \
  lw scratch, root, AT_HANDLERS_ENDING; lw w0, root, AT_HANDLERS_WORN; or scratch, scratch, w0; \
  bne scratch, 0, 9f, UNLIKELY; SET_CONTROL(INTERRUPTS); 9:

// Runs the words between the two in the second file, where no interrupt can come. Spoils back0.
#define SWITCH_FILES point back0, 9f; switch back0; 9:
