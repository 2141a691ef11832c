// What a large program reads from the flash. A line is checked as it comes, and then kept for a
// while. A slot has a line's marks, its words, and its number where its hash was.
#include "flash.h"
#include "kernel.h"

        uses flash

#define slot t1 // points to the words
#define SLOT_TRIES (-4)
#define SLOT_NUMBER LINE_BYTES
#define OTHER_SLOT (LINE_SETS * LINE_SLOT)

// Takes a byte's place among the lines. Gives a pointer to it, or 0 if its line is damaged. The
// flash must not be writing.
routine fetch_line, back1 takes t0 gives t0, slot spoils t2..t5, w0..w2
        and slot, t0, (LINE_SETS - 1) * LINE_BYTES
        lw t2, root, AT_LINE_CACHE
        srl t3, slot, 3
        srl t5, t0, LINE_BITS
        add slot, slot, t3
        advance slot, t2, slot
        lw t2, slot, SLOT_NUMBER
        lw t3, slot, OTHER_SLOT + SLOT_NUMBER
        and t0, t0, LINE_BYTES - 1
        beq t2, t5, in_slot, LIKELY
        advance slot, slot, OTHER_SLOT
        bne t3, t5, line_misses, UNLIKELY
in_slot:
        advance t0, slot, t0
        jump back1

line_misses:
        lw t2, root, AT_LINES_READ
        add t2, t2, 1
        sw t2, root, AT_LINES_READ
        bodd t2, 1f
        advance slot, slot, -OTHER_SLOT
1:      li t2, FLASH_TRIES
        sh t2, slot, SLOT_TRIES
        lw t2, root, AT_NEXT_LINE
        beq t2, t5, read_line
seek_line:
        lw t2, root, AT_LINES
        mulc w1, t5, LINE_IN_FLASH
        add w1, w1, t2
        call back0, start_reading
read_line:
        lw t4, root, AT_LINES_HASH
        advance t2, slot, -LINE_MARK_BYTES
        advance t3, slot, LINE_BYTES
        add t4, t4, t5
        call back0, read_flash
        sw t4, root, AT_LINE_HASH
        advance t3, t3, 4
        call back0, read_flash
        lw t2, slot, SLOT_NUMBER
        lw t4, root, AT_LINE_HASH
        add t3, t5, 1
        bne t2, t4, line_is_damaged, UNLIKELY
        sw t5, slot, SLOT_NUMBER
        sw t3, root, AT_NEXT_LINE
        lhu t2, slot, -LINE_MARK_BYTES
        move t3, slot
mark_word:
        beq t2, 0, in_slot, LIKELY
        beven t2, 1f
        lw t4, t3, 0
        set_tag t4, t4, pointer_tag
        sw t4, t3, 0
1:      srl t2, t2, 1
        advance t3, t3, 4
        jump mark_word

line_is_damaged:
        sw zero, slot, SLOT_NUMBER      // no line 0 is ever asked for
        WAKE_FLASH
        lhu t2, slot, SLOT_TRIES
        add t2, t2, -1
        sh t2, slot, SLOT_TRIES
        beq t2, 0, 1f
        OUTLAST_USB(t2)
        jump seek_line
1:      li t0, 0
        jump back1
