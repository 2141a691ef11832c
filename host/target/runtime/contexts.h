// What the modules of recovery, threads and compartments share.
#pragma once

#include "context_layout.h"
#include "heap.h"

#define stack_limit K36 // the floor can sink so far
#define stack_key K37   // the bounds of an empty stack at DATA_BASE
#define thread K38      // points to the running one, or is 0
#define compartment K39
#define outer_back K3A // a return register for what calls the outermost routines,
#define pending K3B    // and a word that outlasts them

#define chosen t7 // the thread to run next

// Gives a pointer from which FIELD(name) leads to a field of that compartment.
#define FIND_COMPARTMENT(into, number) sll into, number, COMPARTMENT_SHIFT; advance into, root, into
#define FIELD(name) (AT_COMPARTMENTS + COMPARTMENT_##name)

#define FENCE(bounds, scratch) \
  or scratch, stack_base, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1); set_descriptor scratch, bounds
#define FENCE_WINDOW(a, b) \
  sll a, stack_floor, NAME_BITS; sub b, stack_key, stack_top; sub b, b, a; FENCE(b, a)

// Takes the new record in t5, and its offset in t4. The new context can reach no stack yet.
#define PUSH_RECORD(kind) \
  sw site, t5, RECORD_SITE; sw stack_top, t5, RECORD_OUTER; sw live_locals, t5, RECORD_LOCALS; \
  sw table, t5, RECORD_TABLE; sw own_table, t5, RECORD_OWN_TABLE; \
  sw compartment, t5, RECORD_COMPARTMENT; sw kind, t5, RECORD_KIND; li live_locals, 0; \
  move stack_top, t4; move stack_floor, t4; advance stack, stack_base, t4; FENCE(stack_key, t4)

// Takes the record in t5. What the callee has left on the stack lies below the new floor.
#define POP_RECORD \
  add stack_floor, stack_top, RECORD_BYTES; lw stack_top, t5, RECORD_OUTER; \
  lw site, t5, RECORD_SITE; lw live_locals, t5, RECORD_LOCALS; lw table, t5, RECORD_TABLE; \
  lw own_table, t5, RECORD_OWN_TABLE; lw compartment, t5, RECORD_COMPARTMENT; \
  advance stack, stack_base, stack_floor

// Goes from a record to its caller's, or else to `done`.
#define STEP_OUTWARD(record, scratch, done) \
  lbu scratch, record, RECORD_KIND; lw record, record, RECORD_OUTER; \
  and scratch, scratch, KIND_FIRST; advance record, root, record; bne scratch, 0, done

// Takes a pointer, and gives the offset of its object's block and the object's size.
#define FIND_EXTENT(block, size, pointer) \
  get_bounds block, pointer; li size, BOUNDS(0, 0); sub block, size, block; \
  ADDRESS_OF(size, block); sub block, block, size; srl block, block, NAME_BITS; \
  sub size, size, block; sub block, block, first_object
