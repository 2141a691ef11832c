// A program with no host: the core serves its system calls and says how it ended, in plain text.
#include "calls.h"

        uses pause
        uses serial
        uses text

#define exit_code t12
#define trap t12
#define written t12
#define disguise t8 // above a byte's 8 bits, so that none is taken for a line feed
#define last_trap points_at // above its address. It draws nothing, and the loader spares this.

#define NEW_LINE 10
#define CARRIAGE_RETURN 13

handler start_alone
        in t0, OSE_PORT_RESTART
        in t1, OSE_PORT_CONSOLE
        bne t0, 0, 1f
        li last_trap, 0
        bne t1, 0, 1f
        li t0, STARTED_BY_HOST
1:      sw t0, root, AT_START_CAUSE
        sw last_trap, root, AT_START_TRAP
        li last_trap, 0
        call back0, gather_input
        jump calls_started

// calls.s has checked the lengths and the arrays.
handler serve_call
        beq number, CALL_PUT_STRING, put_text
        beq number, CALL_SLEEP, sleep_alone
        beq number, CALL_INKEY, no_key
        add t2, number, -CALL_WRITE
        beq t2, 0, write_text
        bgeu t2, CALL_RESTART - CALL_WRITE + 1, refuse
        call back0, short_argument
        beq t2, CALL_RESTART - CALL_WRITE, tell_start
// With 0 in R31, the others find standard input, no arguments, and a terminal.
        bne t0, 0, refuse
        beq t2, CALL_READ - CALL_WRITE, read_serial
        move R30, zero
        jump call_done

tell_start:
        bgeu t0, RESTART_OPERATIONS, refuse
        beq t0, RESTART_ASK, 1f
        sw t0, root, AT_AFTER_TRAP
1:      lw t0, root, AT_START_CAUSE
        lw t1, root, AT_START_TRAP
        move R30, t0
        move R31, t1
        jump call_done

// The support library formats it, and returns to the program.
put_text:
        beq byte_count, 0, call_done
        move t1, P31
        call back1, open_array
        move arg0, t3
        beq number_bytes, 0, 1f
        move t1, P32
        call back1, open_array
1:      move arg1, t3
        lw t0, root, AT_TEXT_ROOM
        move arg2, t0
        move support_return, site
        li busy, 0
        point t0, format_text
        leave t0

entry gate_put_character
        li number, CALL_PUT_STRING
        hook call back0, require_call
        move t0, arg0
        or t0, t0, zero
        call back0, send_character
        leave site

write_text:
        call back0, short_argument
        add t0, t0, -1
        bgeu t0, 2, refuse
        beq byte_count, 0, call_done
        move t1, P31
        call back1, open_array
        lhu written, root, AT_WRITTEN
        ADDRESS_OF(t1, t1)
        li t0, DATA_BASE
        sub t1, t1, t0
        mul t0, written, t4
        add t1, t1, t0
        move disguise, R31
        or disguise, disguise, disguise, NEEDS(16)
        li t0, WRITE_BINARY
        and disguise, disguise, t0
write_character:
        bgeu written, byte_count, call_done, UNLIKELY
        in t0, OSE_PORT_SEND
        bne t0, 0, line_is_busy, UNLIKELY
        move t0, written
        hook call back2, fetch_argument
        lbu t0, root, t1, 0
        add t1, t1, t4
        add written, written, 1
        or t0, t0, disguise
        call back0, send_character
        jump write_character

// A typed array would be checked again, element by element, so for that the kernel itself waits.
line_is_busy:
        move arg0, written
        beq t3, OSE_TYPE_RAW, call_later
        call back0, gather_input
        jump write_character

sleep_alone:
        call back0, short_argument
        jump wait_in_sleep

// Gives R31, as an argument of 16 bits.
routine short_argument, back0 gives t0
        move t0, R31
        or t0, t0, t0, NEEDS(16)
        sll t0, t0, 16
        srl t0, t0, 16
        jump back0

no_key:
        call back0, short_argument
        and t2, t0, INKEY_CONSOLE
        beq t2, 0, 1f
        move t1, t0
        and t0, t0, ~(INKEY_CONSOLE | INKEY_PEEK | INKEY_POLL)
        beq t0, 0, inkey_serial
        jump refuse
1:      li t0, -1
        move R30, t0
        move R31, zero
        move R32, zero
        jump call_done

handler serve_last_call
        move t0, R31
        beq number, CALL_SLEEP, sleep_for_ever
        bne number, CALL_EXIT, refuse
        or t0, t0, t0, NEEDS(32)
        sw t0, root, AT_EXIT_CODE
exit_alone:
        li t0, ENDING_END_OF_CODE
        jump finish
sleep_for_ever:
        call back0, short_argument
        move t0, R32
        beq t0, -1, exit_alone
refuse:
        li busy, 0
        RAISE(API_ERROR)

// ENDING_CALL now comes only from an argument that is too narrow.
handler report_ending
        sw t0, root, AT_ENDING
        srl trap, t0, 8
        and trap, trap, 255
        and t0, t0, 255
        beq t0, ENDING_TRAP, print_trap
        li trap, PHRASE_NO_TAGS
        beq t0, ENDING_NO_TAGS, print_trap
        li trap, OSE_TRAP_BAD_BITS
        beq t0, ENDING_CALL, print_trap
        lw exit_code, root, AT_EXIT_CODE
        li t1, PHRASE_EXIT
        call back1, begin_line
        bge exit_code, 0, 1f
        li t0, '-'
        call back0, send_character
        sub exit_code, zero, exit_code
1:      move t4, exit_code
        li t5, 10
        li t3, 1
        call back2, end_line
        jump await_password

print_trap:
        out OSE_PORT_LAMP, zero
        li t1, PHRASE_TRAP
        call back1, begin_line
        move t1, trap
        call back1, print_phrase
        li t1, PHRASE_AT
        call back1, print_phrase
        move t0, site
        hook call back0, linear_address
        add t4, t0, -1
        sll t4, t4, 32 - TRAP_SHIFT
        srl t4, t4, 32 - TRAP_SHIFT
        sll last_trap, trap, TRAP_SHIFT
        or last_trap, last_trap, t4
        li t5, 16
        li t3, 0x1000
        call back2, end_line
        lw t0, root, AT_AFTER_TRAP
        bne t0, RESTART_AFTER_TRAP, await_password
        li t0, PUT(OSE_RESTART_NOW, 1) | OSE_REASON_TRAP
        out OSE_PORT_RESTART, t0
1:      jump 1b

// A host that knows the program gets the report that it would have had at the time. It cannot reset
// the board first, since the loader would overwrite the outermost frames.
handler await_password
        lw t1, root, AT_PASSWORD
        li t0, 0
1:      WAIT_FOR_BYTE(w1)
        out OSE_PORT_RECEIVE, w1
        sll t0, t0, 8
        or t0, t0, w1
        bne t0, t1, 1b
        advance frame_end, root, AT_FRAME + 1
        li units_sent, 0
        li units_acked, 0
        li hash_in, HASH_SEED
        lw t0, root, AT_ENDING
        jump report

// Prints t4 in the base t5, from the place t3 or any higher one, and waits until the line has left.
routine end_line, back2 takes t3..t5 spoils t0..t4, w0
        divide t4, t3
        quotient t0
        bltu t0, t5, print_place
        mul t3, t3, t5
        jump end_line
print_place:
        divide t4, t3
        quotient t0
        remainder t4
        blt t0, 10, 1f
        add t0, t0, 'A' - '0' - 10
1:      add t0, t0, '0'
        call back0, send_character
        divide t3, t5
        quotient t3
        bne t3, 0, print_place
        li t1, PHRASE_END
        call back1, print_phrase
1:      in t0, OSE_PORT_SEND
        bne t0, 0, 1b
        jump back2

// These two take the number of a phrase.
routine begin_line, back1 takes t1 spoils t0..t2, w0
        lw t0, root, AT_MID_LINE
        beq t0, 0, print_phrase
        li t0, NEW_LINE
        call back0, send_character
routine print_phrase, back1 takes t1 spoils t0..t2, w0
        lw t2, root, AT_PHRASES
skip_phrase:
        beq t1, 0, next_letter
        lbu t0, root, t2, 0
        add t2, t2, 1
        bne t0, 0, skip_phrase
        add t1, t1, -1
        jump skip_phrase
next_letter:
        lbu t0, root, t2, 0
        add t2, t2, 1
        bne t0, 0, 1f
        jump back1
1:      call back0, send_character
        jump next_letter

routine send_character, back0 takes t0 spoils w0
        add w0, t0, -NEW_LINE
        sw w0, root, AT_MID_LINE
        bne w0, 0, send_raw, LIKELY
1:      in w0, OSE_PORT_SEND
        bne w0, 0, 1b
        li w0, CARRIAGE_RETURN
        out OSE_PORT_SEND, w0
send_raw:
        in w0, OSE_PORT_SEND
        bne w0, 0, send_raw
        out OSE_PORT_SEND, t0
        jump back0
