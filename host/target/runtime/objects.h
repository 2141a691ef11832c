// The steps of `allocate` in a straight line, for a small block whose size has been freed before.
#pragma once

#include "heap.h"

// Takes the first block off the list at `lists` + t4. Gives its offset in t5, its start in t7, and
// t7 + t4 in t9.
#define POP_BLOCK(lists, otherwise) \
  advance t6, root, t4; lw t5, t6, lists; beq free_descriptor, 0, otherwise; \
  beq t5, 0, otherwise; advance t7, root, t5; lw t8, t7, NEXT_FREE; advance t9, t7, t4; \
  sw t8, t6, lists

// The same for an object of the size t3, with its block's size in t4.
#define TAKE_SMALL_BLOCK(overhead, lists, otherwise) \
  bgeu t3, small_limit, otherwise; BLOCK_SIZE(t4, t3, overhead); POP_BLOCK(lists, otherwise)

// Takes the name in t1, and in t6 the block's address, shifted to the top. Gives the pointer's bits
// in t0, and the descriptor's two words in t1 and t5.
#define DESCRIBE_SMALL_BLOCK(attributes) \
  add t5, t5, first_object; get_bounds free_descriptor, t1; or t0, t1, t5; add t5, t5, t3; \
  add t5, t5, t6; sub t5, zero, t5; or t1, t1, attributes

// Takes what `allocate` gives, and leaves. A small block is marked, so that it is freed quickly,
// unless its descriptor is shared.
#define MARK_SMALL_BLOCK \
  and t4, t4, ~LARGEST_SMALL_BLOCK; bne t4, 0, 9f, UNLIKELY; IF_UNSHARED(t0, t5, 8f); leave site; \
  8: ADDRESS_OF(t5, t0); or t1, t0, zero; sub t5, t5, first_object; advance t7, root, t5; \
  sw t1, t7, 0; 9: leave site

// Takes the pointer in t0. The bounds lead to the block's header, and only the pointer that made
// the block equals that. The bounds of a descriptor that is free, or is not the heap's, lead out of
// the heap; a device's might not, but it has the last generation. Gives the block in t5 and t7, and
// in the address bits of t4 the object's size, plus what rounds that up to the block's.
#define FIND_MARKED_BLOCK(otherwise) \
  get_bounds t6, t0; get_tag t4, t0; bgeu t0, last_generation, otherwise, UNLIKELY; \
  sub t6, bounds_key, t6; sra t5, t6, NAME_BITS; bne t4, pointer_tag, otherwise, UNLIKELY; \
  and t5, t5, ~3; blt t5, heap_start, otherwise, UNLIKELY; advance t7, root, t5; lw t8, t7, 0; \
  sub t4, t6, t0; bne t8, t0, otherwise, UNLIKELY
#define RELEASE_MARKED_BLOCK \
  hook call back0, check_owner; RELEASE_DESCRIPTOR(t0); and t4, t4, LARGEST_SMALL_BLOCK; \
  hook call back0, object_released; advance t6, root, t4; lw t8, t6, AT_FREE_LISTS; sw t4, t7, 0; \
  sw t8, t7, NEXT_FREE; sw t5, t6, AT_FREE_LISTS
