// The places of a caught trap. This follows the calling convention as the host does, from the
// translator's rules. The stack is the program's, so a word counts only if it points to code.
#include "contexts.h"

#define place t2 // the address after a word
#define base t3  // of the frame, in bytes from DATA_BASE
#define record t4
#define moved t8 // not 0 at a call, whose rule says how far it has moved the base
#define next t9  // in AT_TRACE
#define rule t10

// Fills AT_TRACE, as far as the record t5.
routine trace, back2 takes t5 gives t5 spoils t0..t4, t6..t10, w0..w2
        advance next, root, 4 * FAULT_WORDS
1:      advance next, next, -4
        sw zero, next, AT_TRACE
        bne next, root, 1b
        sw compartment, root, AT_TRACE
        or place, site, zero
        sub base, stack, stack_base
        advance record, root, stack_top
        li moved, 0
trace_place:
        move t0, place
        hook call back0, linear_address
        move place, t0
        lw t0, root, AT_PROGRAM
        lw t1, root, AT_STUBS
        bgeu t0, place, next_context
        bltu t1, place, next_context
        advance next, next, 4
        sw place, next, AT_TRACE
        sub t0, next, root
        srl t0, t0, 2
        beq t0, FAULT_WORDS - 1, traced

        hook rule_in_flash
        lw t6, root, AT_RULES           // the last that starts before the place
        lw t7, root, AT_RULES_END
        sll t1, place, FIELD_LOW(RULE_ADDRESS)
halve:
        add t0, t6, t7
        srl t0, t0, 1
        and t0, t0, ~3
        lw rule, root, t0, 0
        beq t0, t6, found_rule
        bltu rule, t1, 1f
        move t7, t0
        jump halve
1:      move t6, t0
        jump halve
found_rule:
        and t0, rule, PUT(RULE_HAS_MOVED, 1)
        or t0, t0, moved
        li moved, 1
        srl t1, rule, FIELD_LOW(RULE_RETURN_REGISTER)
        and t1, t1, FIELD_ONES(RULE_RETURN_REGISTER)
        and rule, rule, FIELD_ONES(RULE_FRAME_WORDS)
        xor t6, t1, FIELD_ONES(RULE_RETURN_REGISTER)
        beq t6, 0, next_context
        beq t0, 0, in_register
        beq rule, 0, in_register
        sll rule, rule, 2
        add base, base, rule
        sub t1, record, root
        and t0, base, 3
        bltu t1, base, next_context
        bgeu stack_floor, base, next_context
        bne t0, 0, next_context
        advance t0, root, base
        lw t0, t0, -4
        jump found_caller
in_register:
        add t1, t1, LAST_ROW + 1 - 64
        call back1, read_row
found_caller:
        get_tag t1, t0
        or place, t0, zero
        beq t1, pointer_tag, trace_place
next_context:
        beq record, t5, traced
        lw place, record, RECORD_SITE
        lbu t0, record, RECORD_KIND
        li moved, 1
        and t0, t0, KIND_CATCHES
        beq t0, 0, 1f
        lw t0, record, RECORD_RETURN
        li moved, 0
        move R39, t0
1:      sub base, record, root
        lw record, record, RECORD_OUTER
        or place, place, zero
        add base, base, RECORD_BYTES
        advance record, root, record
        jump trace_place
traced:
        jump back2
