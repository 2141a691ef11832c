// Tables that are made while the program runs, with their objects: a thread's own, and the globals
// of a compartment that can be restarted. They are blocks of the heap that no gate will free.
#include "contexts.h"

        uses shelves
        uses aligned_blocks

#define recipe t11
#define NEXT_OF_RECIPE lw recipe, root, AT_RECIPE; advance recipe, root, recipe

// Takes a recipe in t0, and in t1 the table of the globals, or 0 if it is theirs. Gives the table,
// or 0 if there is no room.
routine build, back3 takes t0, t1 gives t0 spoils t1..t13, w0..w2
        move outer_back, back3
        sw t0, root, AT_RECIPE
        sw t1, root, AT_LINKED
        sw zero, root, AT_BUILT
build_object:
        NEXT_OF_RECIPE
        lw t3, recipe, RECIPE_SIZE
        blt t3, 0, link_objects
        lhu t2, recipe, RECIPE_ATTRIBUTES
        li t1, OWNER_STACK              // which may take the reserve
        NEED_NAME(not_built)
        NEXT_OF_RECIPE
        lhu t2, recipe, RECIPE_ALIGNMENT
        BLOCK_SIZE(t4, t3, HEADER_BYTES)
        call back2, take_aligned_block
        beq t5, 0, not_built
        NEXT_OF_RECIPE
        lhu t2, recipe, RECIPE_ATTRIBUTES
        li t1, OWNER_CONTEXT
        advance t10, root, t5
        call back3, fill_block

        lw t1, root, AT_BUILT
        bne t1, 0, 1f
        advance t1, t0, TABLE_BIAS
        sw t1, root, AT_BUILT
        jump 2f
1:      lhu t2, recipe, RECIPE_SLOT
        call back0, open_object
        advance t1, t1, t2
        sw t0, t1, -TABLE_BIAS
2:      lhu t2, recipe, RECIPE_CONTENTS_SIZE
        advance recipe, recipe, RECIPE_CONTENTS
        advance t2, recipe, t2
        sub t0, t2, root
        sw t0, root, AT_RECIPE
1:      beq recipe, t2, build_object, UNLIKELY
        lw t0, recipe, 0
        advance recipe, recipe, 4
        advance t10, t10, 4
        sw t0, t10, HEADER_BYTES - 4
        jump 1b

link_objects:
        lw t0, root, AT_BUILT
        lw t5, root, AT_LINKED
        advance recipe, recipe, 4
        bne t5, 0, next_link
        move t5, t0
next_link:
        lw t2, recipe, LINK_POSITION
        blt t2, 0, built
        lhu t1, recipe, LINK_SLOT
        lhu t3, recipe, LINK_TARGET
        lw t4, recipe, LINK_OFFSET
        advance t1, t0, t1
        advance t3, t5, t3
        lw t1, t1, -TABLE_BIAS
        lw t3, t3, -TABLE_BIAS
        call back0, open_object
        advance t3, t3, t4
        advance t1, t1, t2
        sw t3, t1, 0
        advance recipe, recipe, LINK_BYTES
        jump next_link
not_built:
        lw t0, root, AT_BUILT
        call back2, demolish
        li t0, 0
built:
        jump outer_back

// Gives a pointer to the same place as t1, through which the kernel can write.
routine open_object, back0 takes t1 gives t1 spoils t6
        ADDRESS_OF(t1, t1)
        li t6, DATA_BASE
        sub t1, t1, t6
        advance t1, root, t1
        jump back0

// Only an object of the heap begins inside it.
#define IF_STATIC(pointer, label) \
  ADDRESS_OF(t4, pointer); sub t4, t4, first_object; blt t4, heap_start, label; \
  bge t4, heap_end, label; bgeu pointer, last_generation, label

// Frees the table t0, if `build` made it, and all that it made for it.
routine demolish, back2 takes t0 spoils t0, t4..t11, w0..w2
        IF_STATIC(t0, demolished)
        FIND_EXTENT(t5, t11, t0)
        advance t10, t0, -TABLE_BIAS
1:      add t11, t11, -4
        lw t0, t10, t11, 0
        IF_STATIC(t0, 2f)
        call back1, discard_object
2:      bne t11, 0, 1b
        move t0, t10
        call back1, discard_object
demolished:
        jump back2

// Frees the live object with the name of t0, whoever made it.
routine discard_object, back1 takes t0 spoils t4..t9, w0..w2
        FIND_EXTENT(t5, t4, t0)
        BLOCK_SIZE(t4, t4, HEADER_BYTES)
        RELEASE_NAME
        hook call back0, object_released
        move back0, back1
        jump release_block
