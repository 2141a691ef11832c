// System calls. The host serves them; the runtime sends what has changed in R30 to R38 since the
// last one, and the arrays. It waits only for a call that has results, or writes a file.
#include "calls.h"

        uses points
        uses elements
        uses replies
        uses again

// The host starts from zeros too.
handler start_calls
        li last_value(0), 0; li last_value(1), 0; li last_value(2), 0; li last_value(3), 0
        li last_value(4), 0
        li last_site, 0
        li colour_step, 0
        li points_header, 0
        lw stop_call, root, AT_STOP_CALL
        hook start_alone
        hook start_relay
        jump calls_started

entry gate_word_call
        sw zero, root, AT_FILE_SHIFT
        jump start_call

// Reached through a copy of P2F, so the place of the call is known only from P30.
entry gate_call_through
        move site, P30
entry gate_call
        li t0, 1
        sw t0, root, AT_FILE_SHIFT
start_call:
        hook call back3, open_argument
        move t0, R30
        li busy, 1
        or t0, t0, t0, NEEDS(16)
        sll number, t0, 16
        srl number, number, 16
        hook call back0, require_call
        bne number, stop_call, not_stopping, LIKELY
        lw t1, root, AT_STOP_COUNT
        li t0, ENDING_STOP_CALL
        add t1, t1, -1
        sw t1, root, AT_STOP_COUNT
        beq t1, 0, finish, UNLIKELY
not_stopping:
        hook contain_point
may_pack_point:
        beq number, CALL_DRAW_POINT, next_point, LIKELY
any_call:
        li header, MESSAGE_CALL
        li byte_count, 0
        li number_bytes, 0
        beq number, CALL_PUT_STRING, put_string
        beq number, CALL_DRAW_STRING, draw_string
        beq number, CALL_SLEEP, sleep
        beq number, CALL_RAND, random
        beq number, CALL_OPEN_WIN, send_call
        add t0, number, -CALL_DRAW_POINT
        bltu t0, CALL_DRAW_STRING - CALL_DRAW_POINT, send_call, LIKELY
        add t0, number, -CALL_WRITE
        beq t0, 0, file_write
        li header, MESSAGE_CALL | CALL_WAITS
        beq t0, CALL_ARGUMENT - CALL_WRITE, send_call
        beq t0, CALL_FILE - CALL_WRITE, file_write
        beq t0, CALL_READ - CALL_WRITE, read
        beq t0, CALL_RESTART - CALL_WRITE, send_call
        bne t0, CALL_STORAGE - CALL_WRITE, 1f
        hook serve_storage
1:      beq number, CALL_INKEY, send_call
        add t0, number, -CALL_FILE_READ
        beq t0, 0, send_call
        beq t0, CALL_FILE_WRITE - CALL_FILE_READ, file_write

// Exit, or a call that the host is sure to refuse.
last_call:
        hook call back0, contain_last_call
        hook serve_last_call
        li t0, ENDING_CALL
        jump finish

sleep:
        move t0, R32
        or t0, t0, t0, NEEDS(32)
        blt t0, 0, last_call, UNLIKELY
        jump send_call

// The core checks these accesses, which try both ends of the room before the host gives up its
// bytes.
read:
        move t0, R32
        or t0, t0, t0, NEEDS(32)
        add t0, t0, -1
        li t1, LONGEST_READ
        bgeu t0, t1, last_call, UNLIKELY
        lw t1, root, AT_FILE_SHIFT
        bne t1, 0, wrong_array, UNLIKELY
        move t1, P31
        lbu t2, t1, 0
        sb t2, t1, 0
        advance t1, t1, t0
        lbu t2, t1, 0
        jump send_call

file_write:
        move t0, R32
        or byte_count, t0, t0, NEEDS(32)
        li t0, LARGEST_FILE
        and t1, header, CALL_WAITS
        bne t1, 0, 1f
        li t0, LONGEST_TEXT
1:      bltu t0, byte_count, last_call, UNLIKELY
        jump check_arrays

draw_string:
        move t0, R37
        move t1, R38
        jump text_lengths
put_string:
        move t0, R31
        move t1, R32
text_lengths:
        or byte_count, t0, t0, NEEDS(32)
        or t1, t1, t1, NEEDS(32)
        li t0, LONGEST_TEXT
        bltu t0, byte_count, last_call, UNLIKELY
        li t0, MOST_NUMBERS
        bltu t0, t1, last_call, UNLIKELY
        sll number_bytes, t1, 2

// A trap must come before any of the message.
check_arrays:
        li sending, 0
        call back3, walk_arrays

#define PUT_IF_CHANGED(n, last) \
        move t0, R3##n; get_tag t1, t0; lbu t3, root, AT_LAST_TAGS + n; or t0, t0, zero; \
        sub t2, t0, last; xor t3, t3, t1; or t4, t2, t3; beq t4, 0, 9f, LIKELY; \
        move last, t0; sb t1, root, AT_LAST_TAGS + n; or changed, changed, 1 << n; \
        call back1, put_change; 9:

// Only drawPoint's arguments are worth a register each.
#define PUT_EARLY(n) PUT_IF_CHANGED(n, last_value(n))
#define PUT_LATE(n) \
        lw t7, root, AT_LAST_VALUES + 4 * (n - 5); PUT_IF_CHANGED(n, t7); \
        sw t7, root, AT_LAST_VALUES + 4 * (n - 5)
#define changed t5
#define header_at t6

send_call:
        hook serve_call
        hook call back0, contain_call
        hook read_relayed
ask_host:
        hook call back2, try_argument
        li points_kind, 0
        li changed, 0
        move header_at, frame_end
        advance frame_end, frame_end, 2
        PUT_EARLY(0); PUT_EARLY(1); PUT_EARLY(2); PUT_EARLY(3); PUT_EARLY(4)
        beq number, CALL_DRAW_POINT, put_site, LIKELY
        PUT_LATE(5); PUT_LATE(6); PUT_LATE(7); PUT_LATE(8)
put_site:
        or t0, site, zero
        hook call back0, linear_address
        sub t2, t0, last_site
        beq t2, 0, put_header, LIKELY
        move last_site, t0
        li t3, 0
        or changed, changed, 1 << CALL_SITE
        call back1, put_change
put_header:
        sb changed, header_at, 1
        srl changed, changed, 8
        sll changed, changed, CALL_CHANGED_SHIFT
        or changed, changed, header
        sb changed, header_at, 0
        hook send_point_at_once
may_hold_point:
        beq number, CALL_DRAW_POINT, call_buffered, LIKELY
send_arrays:
        li sending, 1
        call back3, walk_arrays
        call back0, flush
        hook after_sending
call_sent:
        and t0, header, CALL_WAITS
        bne t0, 0, await_results
call_buffered:
        call back0, make_room
call_done:
        li busy, 0
        leave site

// Takes a value in t0, its tag in t1, its difference in t2, and t3 = 0 if the tag is unchanged.
routine put_change, back1 takes t0..t3 spoils t0, t2..t4, w0, w1
        add t4, t2, 127
        srl t4, t4, 8
        or t4, t4, t3
        add t3, t2, WHOLE_VALUE
        bne t4, 0, put_whole
        beq t3, 0, put_whole
        PUT_BYTE(t2)
        jump back1
put_whole:
        li t2, WHOLE_VALUE
        PUT_BYTE(t2)
        PUT_BYTE(t1)
        move back0, back1
        jump put_word

// A round trip to the host for each number would be far too slow, so the generator runs here.
random:
        move t5, R31
        or t5, t5, t5, NEEDS(32)
        lw t0, root, AT_RANDOM
        lw t1, root, AT_RANDOM + 4
        lw t2, root, AT_RANDOM + 8
        lw t3, root, AT_RANDOM + 12
        sll t4, t0, 11
        sw t1, root, AT_RANDOM
        sw t2, root, AT_RANDOM + 4
        sw t3, root, AT_RANDOM + 8
        xor t0, t0, t4
        srl t1, t3, 19
        srl t2, t0, 8
        xor t3, t3, t1
        xor t0, t0, t2
        xor t0, t0, t3
        sw t0, root, AT_RANDOM + 12
        sll t0, t0, 1
        srl t0, t0, 1
        blt t5, 0, 1f
        add t5, t5, 1
        divide t0, t5
        remainder t0
1:      move R30, t0
        jump call_done
