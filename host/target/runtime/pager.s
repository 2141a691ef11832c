// Runs a program that is larger than the code memory; translate/pages/pages.c lays it out. Any page
// can go in any frame. Frames are handed out in order, and when none is left, all are emptied at
// once. So nothing has to remember which links lead to a page.
#include "flash.h"
#include "heap.h"

        uses lines
        uses heap
        uses descriptors

#define saved_high t13
#define template t12 // a link's word, with its own place in the page as its target
#define linked t11   // the address of that word, or of the jump through a far pointer
#define wanted t10   // a linear address
#define frame t9     // an address in the code memory

// Takes what get_pointer gave in t5, and get_fault in t4.
handler page_fault
        srl t2, t4, FIELD_LOW(OSE_FAULT_JUMPED)
        move linked, t1
        bodd t2, jumped_far
        bne t0, OSE_TRAP_ILLEGAL_WORD, no_page_fault
        lw t2, root, AT_PROGRAM
        lw t3, root, AT_STUBS_END
        sub t6, t1, t2
        bltu t1, t2, report_fault
        get_high saved_high
        IF_FLASH_IS_WRITING(run_again)
        bltu t1, t3, take_link
        move t0, t1
        call back0, linear_address
        lw t2, root, AT_LINK_GROUPS
        srl t0, t0, LINK_GROUP_BITS
        add t0, t0, -CODE_WORDS >> LINK_GROUP_BITS
        and t5, t5, LINK_GROUP_WORDS - 1
        blt t0, 0, no_such_link
        sll t0, t0, 2
        add t0, t0, t2
        lw t6, root, t0, 0
        add t6, t6, t5
take_link:
miss_starts:                            // the profiler watches this word
        lw t2, root, AT_LINK_COUNT
        lw t0, root, AT_LINKS
        bgeu t6, t2, no_such_link
        sll t6, t6, 3
        add t0, t0, t6
        call back1, fetch_line
        beq t0, 0, page_is_damaged, UNLIKELY
        lw template, t0, 0
        lw wanted, t0, 4
        and t0, template, PAGE_WORDS - 1
        and linked, linked, -PAGE_WORDS
        xor template, template, t0
        or linked, linked, t0
        call back2, bring_page
        beq frame, 0, link_after_flush, UNLIKELY
        blt frame, 0, page_is_damaged, UNLIKELY
        or template, template, frame
        point back0, 1f
        set_code linked, template
1:      move t1, linked
run_there:
        END_READING
        RESTORE_HIGH(saved_high, t0, t2)
        jump run_again
no_such_link:
        li t0, OSE_TRAP_ILLEGAL_WORD
        move t1, linked
        jump report_fault
page_is_damaged:
        li t0, OSE_TRAP_FLASH_DAMAGED
        move t1, linked
        jump report_fault

// The link's own page goes too, and the link will fault again.
link_after_flush:
        move t0, linked
        call back0, linear_address
        move template, t0
        jump flush_frames

jumped_far:
        li t2, FAR_POINTERS
        lw t3, root, AT_PAGES_END
        sub template, t5, t2
        srl t2, template, OSE_CODE_BITS
        bgeu template, t3, report_fault
        beq t2, 0, report_fault
        get_high saved_high
        bge t4, 0, 1f, LIKELY
        OUTLAST_WRITING                 // the kernel's own jump cannot run again without privilege
1:      IF_FLASH_IS_WRITING(run_again)
go_far:
        srl t2, template, OSE_CODE_BITS
        move t1, template
        beq t2, 0, run_there            // a stub
far_miss_starts:                        // and this one
        move wanted, template
        call back2, bring_page
        move t1, frame
        blt zero, frame, run_there, LIKELY
        bne frame, 0, page_is_damaged

// The sweep makes each pointer into a frame a far one.
flush_frames:
        li t1, 0
        call back2, sweep
        lw t0, root, AT_FIRST_LOOSE_FRAME
        sw zero, root, AT_LAST_READER
        li linked, 0                    // no word is left to blame for a damaged page
        sw t0, root, AT_NEXT_FRAME
        lw t0, root, AT_PROGRAM
        lw t1, root, AT_STUBS_END
        li t2, UNLINKED_WORD
        add t0, t0, -1
1:      add t0, t0, 1
        beq t0, t1, go_far, UNLIKELY
        point back0, 1b
        set_code t0, t2

// Gives the address in the code memory, or 0 if the page is not there and no frame is free, or -1
// if it is damaged.
routine bring_page, back2 takes wanted gives frame spoils t0..t8, w0..w2
        lw t7, root, AT_FRAMES
        lw frame, root, AT_NEXT_FRAME
        srl t8, wanted, PAGE_BITS
        srl t6, frame, PAGE_BITS
        index t6, t7, t6, 1
        sh t8, t6, 0                    // where the search ends at the latest
        lw t0, root, AT_PROGRAM
        srl t0, t0, PAGE_BITS + 1
        add t0, t0, -1
        index t0, t7, t0, 2
1:      lhu t1, t0, 4
        lhu t2, t0, 6
        advance t0, t0, 4
        beq t1, t8, 2f, UNLIKELY
        bne t2, t8, 1b
        advance t0, t0, 2
2:      beq t0, t6, load_page, UNLIKELY
        sub frame, t0, t7
        sll frame, frame, PAGE_BITS - 1
in_frame:
        and t0, wanted, PAGE_WORDS - 1
        or frame, frame, t0
        jump back2

load_page:
        srl t0, frame, OSE_CODE_BITS
        beq t0, 0, 1f, LIKELY
        li frame, 0
        jump back2
1:      sll t0, t8, 16
        lw t7, root, AT_PAGES
page_is_loaded:                         // the profiler watches this word too
        or t0, t0, frame
        sll t8, t8, PAGE_BITS + 2
        add t8, t8, t7
        add t7, frame, -1
next_line:
        move t0, t8
        call back1, fetch_line
        beq t0, 0, give_up_page, UNLIKELY
        add t8, t8, LINE_BYTES
        advance t1, t0, LINE_BYTES
        point back0, next_page_word
next_page_word:
        beq t0, t1, line_loaded, UNLIKELY
        lw t2, t0, 0
        advance t0, t0, 4
        add t7, t7, 1
        blt t2, 0, relocate, UNLIKELY
        set_code t7, t2
relocate:
        sll t3, t2, 32 - FIELD_BITS(OSE_IMM)
        srl t3, t3, 32 - FIELD_BITS(OSE_IMM) + PAGE_BITS
        bne t3, 0, 1f, UNLIKELY
        or t2, t2, frame
1:      set_code t7, t2
line_loaded:
        or t0, t7, -PAGE_WORDS
        bne t0, -1, next_line
        add t0, frame, PAGE_WORDS
        sw t0, root, AT_NEXT_FRAME
        jump in_frame
give_up_page:
        li frame, -1
        jump back2

// Takes a far pointer, or an address in the code memory. One outside the frames stays as it is.
routine linear_address, back0 takes t0 gives t0 spoils w0, w1
        or t0, t0, zero
        srl w0, t0, OSE_CODE_BITS
        lw w1, root, AT_FRAMES
        beq w0, 0, 1f, LIKELY
        li w0, FAR_POINTERS
        sub t0, t0, w0
        jump back0
1:      srl w0, t0, PAGE_BITS
        lhu w0, w1, w0, 1
        beq w0, 0, 1f, UNLIKELY
        and t0, t0, PAGE_WORDS - 1
        sll w0, w0, PAGE_BITS
        or t0, t0, w0
1:      jump back0

// Takes a marked pointer in t0. A handler's pages never move.
handler sweep_code_pointer
        srl t6, t0, OSE_CODE_BITS
        bne t6, 0, no_code_pointer, LIKELY
        lw t6, root, AT_FIRST_LOOSE_FRAME
        lw t7, root, AT_FRAMES
        bltu t0, t6, not_stale
        srl t6, t0, PAGE_BITS
        lhu t6, t7, t6, 1
        and t0, t0, PAGE_WORDS - 1
        li t7, FAR_POINTERS
        sll t6, t6, PAGE_BITS
        or t0, t0, t7
        add t0, t0, t6
        set_tag t0, t0, pointer_tag
        jump not_stale

handler page_fault_in_handler
        lw t2, root, AT_PROGRAM
        srl t4, t4, FIELD_LOW(OSE_FAULT_JUMPED)
        bltu t1, t2, report_fault
        beq t0, OSE_TRAP_ILLEGAL_WORD, 1f
        beven t4, report_fault
        li t2, FAR_POINTERS
        sub t5, t5, t2
        srl t5, t5, OSE_ADDRESS_BITS
        bgeu t5, FAR_DESCRIPTORS, report_fault
1:      li t0, OSE_TRAP_NOT_IN_HANDLER
        jump report_fault

// The host finds what the other addresses in a report stand for.
routine report_frames, back1 spoils t0..t2, w0..w2
        lw t1, root, AT_FRAMES
        advance t2, t1, 2 * FRAME_COUNT
1:      lw t0, t1, 0
        advance t1, t1, 4
        call back0, put_word
        call back0, make_room
        bne t1, t2, 1b
        jump back1
