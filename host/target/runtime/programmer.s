// A host runs this by itself, to put a large program's lines into the flash, a block at a time.
#include "flash.h"
#include "kernel.h"

        uses channel
        uses flash

#define address t13
#define bytes t12 // points to them
#define end t11

#define MOST_POLLS (5 << 17) // of 150 cycles or more: 2 s. Erasing a block takes 1.6 s at most.

// Takes the block's address, plus 1 to write it first. Answers with the hash of what it then holds.
vector program_flash takes t1
        and address, t1, ~1
        li t0, AT_FLASH_BLOCK
        advance bytes, root, t0
        li t0, FLASH_BLOCK
        advance end, bytes, t0
        advance frame_end, root, AT_FRAME + 1
        li units_sent, 0
        call back2, finish_writing
        call back1, measure_flash
        bne w1, 0, no_flash
        beven t1, hash_block

        move t2, bytes
        li t0, FLASH_ERASE_BLOCK << 24
        call back1, start_change
write_page:
        call back2, finish_writing
        beq t2, end, hash_block
        li t0, FLASH_PROGRAM << 24
        call back1, start_change
        advance t3, t2, FLASH_PAGE
1:      lbu w1, t2, 0
        advance t2, t2, 1
        li w2, 8
        sll w1, w1, 24
        call back0, exchange_with_flash
        bne t2, t3, 1b
        jump write_page

hash_block:
        move w1, address
        call back0, start_reading
        move t2, bytes
        move t3, end
        li t4, HASH_SEED
        call back0, read_flash
        li t0, MESSAGE_BLOCK
        PUT_BYTE(t0)
        move t0, t4
        jump answer_host
no_flash:
        li t0, MESSAGE_NO_FLASH
answer_host:
        out OSE_PORT_FLASH, zero
        call back0, put_word
        call back0, send_frame
1:      WAIT_FOR_BYTE(w1)
        out OSE_PORT_RECEIVE, w1
        jump 1b

// Sends the command t0, for the place where t2's bytes belong.
routine start_change, back1 takes t0, t2, address, bytes spoils w0..w2
        li w1, FLASH_WRITE_ENABLE << 24
        li w2, 8
        call back0, command_flash
        sub w1, t2, bytes
        add w1, w1, address
        or w1, w1, t0
        li w2, 32
        move back0, back1
        jump command_flash

routine finish_writing, back2 spoils t0, w0..w2
        li t0, MOST_POLLS
1:      add t0, t0, -1
        beq t0, 0, no_flash, UNLIKELY
        call back1, poll_flash
        bodd w1, 1b
        jump back2
