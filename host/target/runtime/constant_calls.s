// Gates that are given a constant in the flash. A system call takes the bytes of P31 from there.
#include "calls.h"
#include "constants.h"

        uses calls
        uses constants
        uses exchange
        uses objects

#define place t6
#define left t7

// Fills AT_ARGUMENT_PLACE and AT_ARGUMENT_ROOM.
routine open_argument, back3 spoils t0..t6, name, w0..w2
        move t6, P31
routine open_pointer, back3 takes t6 spoils t0..t6, name, w0..w2
        get_tag t0, t6
        sw zero, root, AT_ARGUMENT_PLACE
        bne t0, pointer_tag, 2f
        UNLESS_CONSTANT(t6, t0, t1, 2f)
        lw t0, root, AT_LAST_CONSTANT
        NUMBER_OF(name, t6)
        beq t0, name, 1f
        OUTLAST_WRITING
        call back2, open_constant
        END_READING
        beq t0, 0, argument_is_damaged, UNLIKELY
1:      lw t0, root, AT_CONSTANT + CONSTANT_START
        lw t1, root, AT_CONSTANT + CONSTANT_SIZE
        lw t2, root, AT_CONSTANT + CONSTANT_PLACE
        sub t6, t6, t0
        bgeu t1, t6, 1f, LIKELY
        move t6, t1
1:      sub t1, t1, t6
        add t2, t2, t6
        sw t1, root, AT_ARGUMENT_ROOM
        sw t2, root, AT_ARGUMENT_PLACE
2:      jump back3
argument_is_damaged:
        li busy, 0
        RAISE(FLASH_DAMAGED)

handler size_constant
        move t6, R30
        call back3, open_pointer
        lw t1, root, AT_ARGUMENT_PLACE
        lw t2, root, AT_CONSTANT + CONSTANT_PLACE
        lw t0, root, AT_ARGUMENT_ROOM
        bne t1, t2, size_memory
        beq t1, 0, size_memory
        move R30, t0
        leave site

// C loads 64 bits at once by an exchange that changes nothing.
handler exchange_constant
        move t6, R30
        call back3, open_pointer
        lw place, root, AT_ARGUMENT_PLACE
        lw t1, root, AT_ARGUMENT_ROOM
        beq place, 0, exchange_memory, LIKELY
        move t2, R31; move t3, R32; move t4, R33; move t5, R34
        and t0, place, 3
        bltu t1, 8, outside_array, UNLIKELY
        bne t0, 0, exchange_memory, UNLIKELY
        bne t2, t4, exchange_memory
        bne t3, t5, exchange_memory
        call back2, load_constant
        move R30, t0
        add place, place, 4
        call back2, load_constant
        move R31, t0
        leave site

routine load_constant, back2 takes place gives t0 spoils t1..t5, w0..w2
        OUTLAST_WRITING
        move t0, place
        call back1, fetch_line
        END_READING
        beq t0, 0, argument_is_damaged, UNLIKELY
        lw t0, t0, 0
        jump back2

// Takes the array in t1 and its size in t2. Gives -1 for its place in memory.
handler check_constant_extent
        lw t6, root, AT_ARGUMENT_PLACE
        move t0, P31
        lw t7, root, AT_ARGUMENT_ROOM
        beq t6, 0, check_memory_extent, LIKELY
        bne t0, t1, check_memory_extent
        bltu t7, t2, outside_array, UNLIKELY
        li t6, -1
        jump back1

// A trap must come before any of the message.
routine try_argument, back2 takes byte_count spoils t0..t8, w0..w2
        lw place, root, AT_ARGUMENT_PLACE
        beq byte_count, 0, 2f
        beq place, 0, 2f
        add left, place, byte_count
        OUTLAST_WRITING
1:      move t0, place
        call back1, fetch_line
        END_READING
        or place, place, LINE_BYTES - 1
        beq t0, 0, argument_is_damaged, UNLIKELY
        add place, place, 1
        bltu place, left, 1b
2:      jump back2

// Takes what check_extent gave in t6, and the size in t2.
handler send_constant
        bge t6, 0, send_memory, LIKELY
        lw place, root, AT_ARGUMENT_PLACE
        move left, t2
send_line:
        move t0, place
        call back1, fetch_line
        END_READING
        beq t0, 0, send_line, UNLIKELY  // it was whole a moment ago
1:      lbu t1, t0, 0
        advance t0, t0, 1
        add place, place, 1
        add left, left, -1
        PUT_BYTE(t1)
        call back0, make_room
        and t1, place, LINE_BYTES - 1
        beq left, 0, 2f, UNLIKELY
        bne t1, 0, 1b
        jump send_line
2:      li t3, OSE_TYPE_RAW
        li t4, 1
        li t5, 1
        jump back2

// Takes in t1 where the argument's byte numbered t0 would be in memory, and makes it so. Then no
// more than t5 bytes follow it there.
routine fetch_argument, back2 takes t0, t1, t3..t5 gives t1, t3..t5 spoils t0, t2, t6, t7, w0..w2
        lw place, root, AT_ARGUMENT_PLACE
        beq place, 0, 2f, LIKELY
        add place, place, t0
        or left, place, -LINE_BYTES
        sub left, zero, left
        bltu left, t5, 1f
        move left, t5
1:      OUTLAST_WRITING
        move t0, place
        call back1, fetch_line
        END_READING
        beq t0, 0, argument_is_damaged, UNLIKELY
        sub t1, t0, root
        li t3, OSE_TYPE_RAW
        li t4, 1
        move t5, left
2:      jump back2
