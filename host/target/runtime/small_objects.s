// C's malloc, free and locals for a small block whose size has been freed before: the steps of
// `allocate` and `free`, in a straight line. Anything else, and every error, goes to those.
#include "heap.h"

#define LARGEST_QUICK 64 // bytes; a power of two

// Gives the object's size in t3, the block's in t4, and the block in t7.
#define TAKE_BLOCK(overhead, home, otherwise) \
  move t3, R30; add t0, t3, -1; and t0, t0, -LARGEST_QUICK; bne t0, 0, otherwise; \
  add t4, t3, overhead + 3; and t4, t4, ~3; advance t6, root, t4; lw t5, t6, AT_FREE_LISTS; \
  beq free_label, 0, otherwise; beq t5, 0, otherwise; \
  advance t7, root, t5; lw t8, t7, 4; or t9, t4, home; sw t8, t6, AT_FREE_LISTS; sw t9, t7, 0

// Takes the block's address, shifted to the top, in t6. Gives the pointer in t0.
#define LABEL_BLOCK \
  srl t5, t6, 15; or t7, free_label, OSE_TYPE_RAW; add t5, t5, 4; or t0, free_label, t5; \
  get_bounds free_label, free_label; add t5, t5, t3; add t5, t5, t6; sub t5, zero, t5; \
  set_tag t0, t0, pointer_tag; set_label t7, t5

gate_local:
        TAKE_BLOCK(8, HOME_STACK, any_local)
        advance t8, t7, t4
        sll t6, t7, 15
        lw t9, root, AT_LAST_LOCAL
        lw t10, root, AT_LOCALS
        sw t9, t8, -4
        add t10, t10, 1
        sw t10, root, AT_LOCALS
        advance t8, t8, -8
zero_local:
        sw zero, t8, 0
        sw zero, t7, 4
        advance t7, t7, 4
        advance t8, t8, -4
        bltu t7, t8, zero_local, UNLIKELY
        LABEL_BLOCK
        sw t0, root, AT_LAST_LOCAL
        move R30, t0
        leave site

gate_object:
        TAKE_BLOCK(4, HOME_HEAP, any_object)
        sll t6, t7, 15
        advance t8, t7, t4              // zeros go in from both ends, which may overlap
        sw zero, t7, 4
        sw zero, t8, -4
        blt t4, 16, label_object
        sw zero, t7, 8
        sw zero, t8, -8
        blt t4, 24, label_object, LIKELY
zero_middle:
        sw zero, t7, 12
        sw zero, t8, -12
        advance t7, t7, 4
        advance t8, t8, -4
        add t4, t4, -8
        bge t4, 24, zero_middle
label_object:
        LABEL_BLOCK
        move R30, t0
        leave site

gate_free_object:
        move t0, R30
        get_tag t4, t0
        get_attributes t5, t0
        get_bounds t6, t0
        lw t8, root, AT_FIRST_LABEL
        sll t7, t0, 15
        bne t4, pointer_tag, free_any_object
        srl t1, t0, FIELD_LOW(OSE_PTR_LABEL)
        add t6, t6, t7
        sll t1, t1, FIELD_LOW(OSE_PTR_LABEL)
        srl t6, t6, 17                  // 0 in the object's first word
        xor t5, t5, t1                  // the label and its attributes, if it is alive
        bltu t5, t8, free_any_object
        bgeu t5, fresh_label, free_any_object
        and t5, t5, 127
        bne t5, OSE_TYPE_RAW, free_any_object
        and t4, t0, 3
        or t6, t6, t4
        bne t6, 0, free_any_object

        li t7, DATA_BASE
        sub t2, t0, t1
        sub t2, t2, t7
        advance t7, root, t2
        lw t4, t7, -4
        li t9, ONE_GENERATION
        xor t4, t4, HOME_HEAP
        and t5, t4, ~(LARGEST_SMALL_BLOCK - 4)
        bne t5, 0, free_any_object
        advance t6, root, t4
        lw t5, t6, AT_FREE_LISTS
        add t2, t2, -4
        add t1, t1, t9
        sra t9, t1, FIELD_LOW(OSE_PTR_GENERATION)
        sw t4, t7, -4
        sw t5, t7, 0
        sw t2, t6, AT_FREE_LISTS
        set_label t1, free_label
        beq t9, -1, HERE + 2
        move free_label, t1
        leave site
