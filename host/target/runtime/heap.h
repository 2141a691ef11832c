// What the heap's modules share.
#pragma once

#include "shelves.h"

#define HEADER_BYTES 4
#define LOCAL_OVERHEAD 8 // the header, and a last word that leads to the local before
#define LARGEST_SMALL_BLOCK (128 - BLOCK_ALIGNMENT) // also a mask for the small sizes
#define SMALL_LIMIT (LARGEST_SMALL_BLOCK - LOCAL_OVERHEAD + 1) // a smaller object has a small block

// The size of the block for an object, with so many bytes of the kernel's own
#define BLOCK_SIZE(into, size, overhead) \
  add into, size, overhead + BLOCK_ALIGNMENT - 1; and into, into, -BLOCK_ALIGNMENT

// A block's header is its size, with its owner in the low bits. In a small block of the heap it may
// instead be the bits of the pointer that was given out.
#define OWNER_BITS (BLOCK_ALIGNMENT - 1)
#define OWNER_NONE 0
#define OWNER_HEAP 1
#define OWNER_STACK 2
#define OWNER_FILE 3
#define OWNER_CONTEXT 4 // a thread, what a recipe has made, or a shelf
#define OWNER_SHARED_LOCAL 5

#define NEXT_FREE 4                 // in a free block: the next of its list
#define AT_MIXED_LIST AT_FREE_LISTS // no block has size 0

#define FILL_FOUR(value, base, at) \
  sw value, base, at; sw value, base, at + 4; sw value, base, at + 8; sw value, base, at + 12
#define FILL_EIGHT(value, base, at) FILL_FOUR(value, base, at); FILL_FOUR(value, base, at + 16)

// How take_block begins: gives in t5 a small block from the list for the size t4, or goes on there.
#define POP_EXACT_BLOCK \
  and t6, t4, ~LARGEST_SMALL_BLOCK; advance t7, root, t4; bne t6, 0, search; \
  lw t5, t7, AT_FREE_LISTS; beq t5, 0, search; advance t6, root, t5; lw t6, t6, NEXT_FREE; \
  sw t6, t7, AT_FREE_LISTS

// With this bias, a branch can hold either limit of spare_descriptors.
#define SPARE_BIAS 48
#define HEAP_SHARES_BELOW (LEFT_BY_HEAP - SPARE_BIAS)
#define LOCALS_SHARE_BELOW (LEFT_BY_LOCALS - SPARE_BIAS)

// Makes sure that describe_block has a name for an object with the attributes t2 and the owner t1.
// If none can be had, t4 is the trap. Spoils t0 and t4 to t13.
#define NEED_NAME(otherwise) \
  blt spare_descriptors, HEAP_SHARES_BELOW, 8f, UNLIKELY; bne free_descriptor, 0, 9f, LIKELY; \
  8: call back2, find_name; blt t0, 0, 8b, UNLIKELY; beq t0, 0, otherwise, UNLIKELY; 9:

// The main thread's stack pointer, in bytes from DATA_BASE. A program can move it anywhere, so it
// counts only within the running context's part.
#define FIRST_STACK(into) \
  lw into, root, AT_FIRST_STACK; bne into, 0, 9f, UNLIKELY; sub into, stack, stack_base; \
  bgeu stack_top, into, 8f, LIKELY; move into, stack_top; 8: bge into, stack_floor, 9f, LIKELY; \
  move into, stack_floor; 9:

// Kills every pointer with the name of this one. That must come before the kernel writes in the
// object, which a handler could write too. Spoils t6. The second also takes a shared name, in t0.
#define RELEASE_DESCRIPTOR(pointer) \
  sub t6, pointer, last_generation; /* which adds one */ set_descriptor t6, free_descriptor; \
  add spare_descriptors, spare_descriptors, 1; bgeu t6, last_generation, 9f, UNLIKELY; \
  NUMBER_OF(free_descriptor, t6); 9:
#define RELEASE_NAME \
  IF_UNSHARED(t0, t6, 8f); hook call back0, release_shared; jump 9f; 8: RELEASE_DESCRIPTOR(t0)

// Frees the newest local. Only this frees one, so it needs no checks. Spoils t0, t4 to t9 and w0 to
// w2.
#define RELEASE_LOCAL \
  lhu t5, root, AT_LAST_LOCAL; lw t0, root, AT_LAST_LOCAL; advance t7, root, t5; lw t4, t7, 0; \
  add live_locals, live_locals, -1; beven t4, 8f, LIKELY; hook call back0, release_shared; \
  jump 9f; 8: RELEASE_DESCRIPTOR(t0); and t4, t4, ~OWNER_BITS; \
  hook call back0, local_released; \
  advance t8, t7, t4; lw t8, t8, -4; advance t9, root, t4; bltu t4, small_limit, 8f, LIKELY; \
  and t6, t4, ~LARGEST_SMALL_BLOCK; beq t6, 0, 8f; \
  advance t9, root, AT_MIXED_LIST - AT_LOCAL_LISTS; \
  8: lw t6, t9, AT_LOCAL_LISTS; sw t4, t7, 0; sw t6, t7, NEXT_FREE; sw t5, t9, AT_LOCAL_LISTS; \
  sw t8, root, AT_LAST_LOCAL
