// The loader, which the bitstream holds and every reset restores. It stores packets until one says
// "go". A reset leaves the other code, the data and the program's registers as they were, so an
// upload can be resumed, and a stopped program can be asked for its state.
//
// Until a host has reset the board, the packets come from the flash, if it has any.
#define IN_LOADER
#include "flash.h"
#include "kernel.h"

// Its own frames and counts leave the runtime's alone.
#undef frame_end
#undef units_sent
#define frame_end t13
#define units_sent t12
#define FRAME_START t11
#define buffer t10
#define good_packets t9
#define payload_end t8
#define word_at t7
#define address t6
#define from_flash t5
#define flash_bits t4
#define flash_tries back3 // no routine here returns through it

        temporaries t0..t3, w0..w2
        backs back0..back2

vector reset
        jump loader
vector faulted
        jump RUNTIME_START
vector code_written takes back0
        jump back0

loader:
        li zero, 0
        li pointer_tag, POINTER_TAG
        li prime, HASH_PRIME
        li t0, POINTER(CODE_DESCRIPTOR, OSE_TYPE_CODE)
        set_descriptor t0, zero
        li t0, POINTER(ROOT_DESCRIPTOR, OSE_TYPE_RAW)
        li t1, BOUNDS(DATA_BASE, DATA_END)
        set_descriptor t0, t1
        li t0, POINTER(ROOT_DESCRIPTOR, DATA_BASE)
        set_tag root, t0, pointer_tag
        li t0, DATA_BYTES - LOADER_BYTES
        advance FRAME_START, root, t0
        advance frame_end, FRAME_START, 1
        advance buffer, FRAME_START, 32
        li units_sent, 0
        in from_flash, OSE_PORT_CONSOLE
        li flash_tries, FLASH_TRIES
        bne from_flash, 0, open_flash
        in t0, OSE_PORT_RESTART
        beq t0, 0, restart_count
        li t0, MESSAGE_RESTARTED
        PUT_BYTE(t0)
        call back0, send_frame
        li units_sent, 0
restart_count:
        li hash_in, HASH_SEED
        li good_packets, -1
next_packet:
        add good_packets, good_packets, 1
        move t1, buffer
        li t2, MOST_PACKET_WORDS
        call back1, get_packet
        bne t0, 0, bad_packet
        move payload_end, t1
        move word_at, buffer
        srl address, t3, FIELD_LOW(PACKET_ADDRESS)
        and t3, t3, FIELD_ONES(PACKET_KIND)
        beq t3, PACKET_HELLO, hello
        beq t3, PACKET_CLEAR, clear
        beq t3, PACKET_GO, go
next_word:
        beq word_at, payload_end, next_packet, UNLIKELY
        lw t0, word_at, 0
        advance word_at, word_at, 4
        bne t3, PACKET_CODE, not_code
        add address, address, 1
        add t1, address, -1
        point back0, next_word
        set_code t1, t0
not_code:
        bne t3, PACKET_DATA, not_data
        index t1, root, address, 2
        add address, address, 1
        sw t0, t1, 0
        jump next_word
not_data:
        bne t3, PACKET_POINTERS, not_pointer
        advance t1, root, t0
        lw t0, t1, 0
        set_tag t0, t0, pointer_tag
        sw t0, t1, 0
        jump next_word
not_pointer:
        bne t3, PACKET_DESCRIPTORS, bad_packet
        lw t1, word_at, 0
        advance word_at, word_at, 4
        set_descriptor t0, t1
        jump next_word

hello:
        li t0, MESSAGE_HELLO | PROTOCOL_VERSION << 8 | OSE_REVISION << 16
        call back0, put_word
        lw t0, buffer, 0
        call back0, put_word
        in t0, OSE_PORT_CLOCK_KHZ
        call back0, put_word
        li t0, CODE_WORDS >> 8 | DATA_BYTES >> 8 << 16
        call back0, put_word
        call back0, send_frame
        jump restart_count

// Nothing of the last program is left: no value, and no pointer.
clear:
        move t1, root
        advance t2, buffer, 4 * MOST_PACKET_WORDS
clear_words:
        sw zero, t1, 0
        sw zero, t1, 4
        sw zero, t1, 8
        sw zero, t1, 12
        advance t1, t1, 16
        bne t1, t2, clear_words
        li t0, 0
        li t1, LAST_ROW
clear_rows:
        call back1, write_row
        add t1, t1, -1
        srl t2, t1, 6
        bne t2, 0, clear_rows
        jump next_packet

// The payload's first word goes along in t1.
go:
        out OSE_PORT_FLASH, zero
        bne from_flash, 0, start_program
        li t0, MESSAGE_STARTED
        PUT_BYTE(t0)
        call back0, send_frame
start_program:
        lw t1, buffer, 0
        set_tag address, address, pointer_tag
        jump address

// The bytes that follow cannot be trusted to be packets, so only a reset ends this.
bad_packet:
        bne from_flash, 0, bad_flash
        sll t0, good_packets, 8
        or t0, t0, MESSAGE_BAD_PACKET
        call back0, put_word
        call back0, send_frame
discard:
        WAIT_FOR_BYTE(w1)
        out OSE_PORT_RECEIVE, w1
        jump discard

// The FPGA puts the flash to sleep after configuring itself. Waking takes it 3 microseconds; this
// waits for 1,500 cycles or more.
open_flash:
        out OSE_PORT_FLASH, zero
        li w1, FLASH_WAKE << 24
        li flash_bits, 8
        call back2, exchange_bits
        out OSE_PORT_FLASH, zero
        li t0, 750
1:      add t0, t0, -1
        bne t0, 0, 1b
        li w1, FLASH_STATUS << 24
        li flash_bits, 16
        call back2, exchange_bits
        bodd w1, open_flash             // a restart may have come in the middle of an erasure
        out OSE_PORT_FLASH, zero
        li flash_bits, 32
        li w1, FLASH_READ << 24 | FLASH_OFFSET
        call back2, exchange_bits
        call back0, get_word
        li w1, FLASH_SIGNATURE
        xor t0, t0, w1
        beq t0, 0, restart_count
        sll t0, t0, 16
        bne t0, 0, close_flash          // it seems to hold no program at all
bad_flash:
        li t0, 0

close_flash:
        out OSE_PORT_FLASH, zero
        add flash_tries, flash_tries, -1
        beq flash_tries, 0, leave_flash
        OUTLAST_USB(t0)
        jump open_flash
leave_flash:
        bne t0, 0, 1f
        out OSE_PORT_LAMP, zero
1:      li from_flash, 0
        jump restart_count

get_flash_byte:
        li w1, 0
        li flash_bits, 8
        point back2, got_byte
routine exchange_bits, back2 takes w1 gives w1 spoils w0
        EXCHANGE_BITS(flash_bits)
        jump back2

#include "rows.h"
#include "wire.h"
