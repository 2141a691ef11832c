// What the modules of recovery, threads and compartments share.
#pragma once

#include "context_layout.h"
#include "heap.h"

#define stack_attributes K15
#define stack_limit K36 // the floor can sink so far
#define stack_key K37   // the bounds of an empty stack at DATA_BASE
#define thread K38      // points to the running one, or is 0
#define compartment K39
#define outer_back K3A // a return register for what calls the outermost routines,
#define pending K3B    // and a word that outlasts them

#define chosen t7 // the thread to run next

// Gives a pointer from which FIELD(name) leads to a field of that compartment.
#define FIND_COMPARTMENT(into, number) \
  sll into, number, COMPARTMENT_SHIFT; add into, into, AT_COMPARTMENTS; advance into, root, into
#define FIELD(name) COMPARTMENT_##name

#define FENCE_WINDOW(a, b) \
  sll a, stack_floor, NAME_BITS; sub b, stack_key, stack_top; sub b, b, a; \
  set_descriptor stack_attributes, b

// The other side's stubs read this register, and would trap if it had been left with few bits.
#define RESET_SUPPORT_RETURN move support_return, zero

#define STAY_ABOVE_HEAP \
  bge stack_limit, heap_end, 9f, UNLIKELY; move stack_limit, heap_end; \
  bge stack_floor, heap_end, 9f, LIKELY; move stack_floor, heap_end; 9:

// These two take the new record in t5, and its offset in t4. The new context can reach no stack yet.
#define FILL_RECORD(kind) \
  sw site, t5, RECORD_SITE; sw stack_top, t5, RECORD_OUTER; sw live_locals, t5, RECORD_LOCALS; \
  sw table, t5, RECORD_TABLE; sw own_table, t5, RECORD_OWN_TABLE; \
  sw compartment, t5, RECORD_COMPARTMENT; sw kind, t5, RECORD_KIND
#define NARROW_STACK \
  li live_locals, 0; move stack_top, t4; move stack_floor, t4; advance stack, stack_base, t4; \
  set_descriptor stack_attributes, stack_key

// Takes the record in t5. What the callee has left on the stack lies below the new floor.
#define POP_RECORD \
  add stack_floor, stack_top, RECORD_BYTES; lw stack_top, t5, RECORD_OUTER; \
  lw site, t5, RECORD_SITE; lw live_locals, t5, RECORD_LOCALS; lw table, t5, RECORD_TABLE; \
  lw own_table, t5, RECORD_OWN_TABLE; lw compartment, t5, RECORD_COMPARTMENT; \
  advance stack, stack_base, stack_floor

// Keeps what the kernel knows of the running thread. Spoils t0.
#define PARK \
  lw t0, root, AT_LAST_LOCAL; sw site, thread, THREAD_SITE; sw table, thread, THREAD_TABLE; \
  sw own_table, thread, THREAD_OWN_TABLE; sw stack, thread, THREAD_STACK; \
  sw stack_top, thread, THREAD_TOP; sw stack_floor, thread, THREAD_FLOOR; \
  sw compartment, thread, THREAD_COMPARTMENT; sw live_locals, thread, THREAD_LOCALS; \
  sw t0, thread, THREAD_LAST_LOCAL; bltu stack_top, heap_end, 7f, UNLIKELY; \
  FIRST_STACK(t0); sw t0, root, AT_FIRST_STACK; 7:

// Goes from a record to its caller's, or else to `done`.
#define STEP_OUTWARD(record, scratch, done) \
  lbu scratch, record, RECORD_KIND; lw record, record, RECORD_OUTER; \
  and scratch, scratch, KIND_FIRST; advance record, root, record; bne scratch, 0, done

// Takes a pointer, and gives the offset of its object's block and the object's size.
#define FIND_EXTENT(block, size, pointer) \
  LOOK_UP(pointer); li size, BOUNDS(0, 0); sub block, size, w2; \
  ADDRESS_OF(size, block); sub block, block, size; srl block, block, NAME_BITS; \
  sub size, size, block; sub block, block, first_object
