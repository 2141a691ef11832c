// A block whose object is aligned: a larger one, less what lies around the object.
#include "heap.h"

        uses heap

// Gives a block of the size t4 for the owner t1, whose object is at a multiple of t2, or 0.
routine take_aligned_block, back2 takes t1, t2, t4 gives t4, t5 spoils t0, t6..t13, w0
        add t0, t2, -BLOCK_ALIGNMENT    // the most that can lie before it
        add t4, t4, t0
        call back1, take_block
        beq t5, 0, 1f, UNLIKELY
        sub t13, t4, t0
        li t4, -HEADER_BYTES
        sub t4, t4, t5
        and t4, t4, t0
        add t12, t5, t4
        sub t0, t0, t4
        call back0, release_rest
        add t5, t12, t13
        move t4, t0
        call back0, release_rest
        move t5, t12
        move t4, t13
1:      jump back2
