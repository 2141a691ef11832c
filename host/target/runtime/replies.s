// The host's answers to the system calls that wait.
#include "calls.h"
#include "heap.h"

        uses allocate

await_results:
        call back2, await_packet
        beq t3, PACKET_FINISH, finish_as_asked, UNLIKELY
        beq t3, PACKET_AGAIN, ask_again, UNLIKELY
        hook call back0, take_refusal
        bne t3, PACKET_RESULTS, bad_reply
        sub t1, t1, root
        lw t0, root, AT_REPLY
        add t1, t1, -AT_REPLY
        add t2, number, -CALL_FILE_READ
        beq t1, 0, call_done, UNLIKELY
        move R30, t0
        beq t2, 0, take_file
        beq t2, CALL_READ - CALL_FILE_READ, take_bytes
        beq t1, 4, call_done, UNLIKELY
        lw t0, root, AT_REPLY + 4
        beq t2, CALL_ARGUMENT - CALL_FILE_READ, take_argument
        move R31, t0
        beq t1, 8, call_done, UNLIKELY
        lw t1, root, AT_REPLY + 8
        move R32, t1
        jump call_done

// For --stop-after it is still the same call.
ask_again:
        bne number, stop_call, call_later
        lw t0, root, AT_STOP_COUNT
        add t0, t0, 1
        sw t0, root, AT_STOP_COUNT
        jump call_later

take_bytes:
        bge zero, t0, call_done
        move t5, P31
        move t3, t0
        jump fill_array

take_argument:
        move R31, t0

// t0 is the size. The host holds the bytes back until there is room for them.
#define file_shift t13
take_file:
        lw file_shift, root, AT_FILE_SHIFT
        li t2, CODE_OF_UINT8 | PUT(OSE_DESCRIPTOR_READ_ONLY, 1)
        bne file_shift, 0, 1f
        li t2, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, 1)
1:      sll t3, t0, file_shift
        li t1, OWNER_FILE
        hook call back0, admit_object
        call back3, allocate
        beq t0, 0, allocation_failed
        hook call back0, own_object
        lw t1, root, AT_FILE_SHIFT
        move P31, t0
        bne t1, 0, 1f
        move R31, t0
1:      ADDRESS_OF(t0, t0)
        li t1, DATA_BASE
        sub t0, t0, t1
        advance t5, root, t0
fill_array:
        lw file_shift, root, AT_FILE_SHIFT
        advance t6, t5, t3
        li t0, MESSAGE_READY
        PUT_BYTE(t0)
        call back0, flush
next_part:
        beq t5, t6, call_done, UNLIKELY
        call back2, await_packet
        bne t3, PACKET_FILE, bad_reply
        advance t2, root, AT_REPLY
next_file_byte:
        beq t2, t1, next_part, UNLIKELY
        lbu t0, t2, 0
        advance t2, t2, 1
        sb t0, t5, 0
        advance t5, t5, 1
        beq file_shift, 0, 1f
        sb zero, t5, 0
        advance t5, t5, 1
1:      bne t5, t6, next_file_byte
        jump call_done

// Gives the packet's kind in t3 and the end of its payload in t1. The host credits a frame only
// after answering it, so a credit for all frames means that the answer was lost.
routine await_packet, back2 gives t1, t3 spoils t0, t2, w0..w2
        WAIT_FOR_BYTE(w1)
        and w0, w1, CREDIT
        beq w0, 0, read_reply
        out OSE_PORT_RECEIVE, w1
        move units_acked, w1
        xor w0, w1, units_sent
        and w0, w0, CREDIT - 1
        bne w0, 0, await_packet
bad_reply:
        li t0, ENDING_BAD_REPLY
        jump finish
read_reply:
        bne w1, PAUSE, read_packet, LIKELY
        out OSE_PORT_RECEIVE, w1
        PAUSE_SOON
        jump await_packet
read_packet:
        advance t1, root, AT_REPLY
        li t2, MOST_REPLY_WORDS
        call back1, get_packet
        bne t0, 0, bad_reply
        and t3, t3, FIELD_ONES(PACKET_KIND)
        jump back2
