// The system call that reads, writes and erases a part of the flash. Each entry checks everything
// afresh, and does a page at most. What is written or erased is then read back.
//
// The part is a device whose addresses stand for the storage, a word for each sector. Its
// descriptor has the base and the end exchanged, so that no load or store passes.
#include "calls.h"
#include "flash.h"

#define address t13 // in the flash
#define size t12
#define operation t11
#define done t10    // bytes
#define polls sending // of a busy flash, in twos; bit 0 is set once a change has been started
#define at t1       // in the array, from DATA_BASE
#define step t4     // from one of its bytes to the next
#define piece t5

#define PATIENCE_BITS 19 // 1.5 s or more at 48 MHz; an erasure takes 0.4 s at most
#define SILENT_POLLS 256 // as many as one poll counts for, if nothing answers at all

        uses calls
        uses flash

handler serve_storage
        li done, 0
        li polls, 0
        jump check_part
handler storage_again
        move done, arg0
        move polls, arg1
        or done, done, zero
        or polls, polls, zero
check_part:
        li busy, 0
        move operation, R31
        move size, R32
        move t8, R33
        or operation, operation, operation, NEEDS(16)
        or size, size, size, NEEDS(32)
        or t8, t8, t8, NEEDS(32)
        sll operation, operation, 16
        srl operation, operation, 16
        li t0, OSE_TRAP_API_ERROR
        bgeu operation, STORAGE_OPERATIONS, trap_at_site, UNLIKELY

        move t1, P32
        get_tag t2, t1
        get_attributes t3, t1
        get_bounds t4, t1
        bne t2, pointer_tag, wrong_array, UNLIKELY
        and t3, t3, t1
        sra t3, t3, FIELD_LOW(OSE_PTR_GENERATION)
        bne t3, -1, wrong_array, UNLIKELY               // both have DEVICE_GENERATION
        sub t2, zero, t4
        ADDRESS_OF(t2, t2)                              // the part's start
        srl t4, t4, FIELD_LOW(OSE_DESCRIPTOR_MINUS_BASE)
        sub t4, zero, t4
        sll t4, t4, 2
        ADDRESS_OF(t4, t4)                              // and its end
        bgeu t2, t4, wrong_array, UNLIKELY
        li t6, STORAGE_BASE
        sub t3, t2, t6
        srl t3, t3, FLASH_STORAGE_BITS - STORAGE_SHIFT
        bne t3, 0, wrong_array, UNLIKELY
        ADDRESS_OF(t1, t1)
        bltu t1, t2, outside_array, UNLIKELY
        bltu t4, t1, outside_array, UNLIKELY
        sub t4, t4, t1
        sll t4, t4, STORAGE_SHIFT
        bltu t4, size, outside_array, UNLIKELY
        sub t4, t4, size
        bltu t4, t8, outside_array, UNLIKELY
        bltu size, done, outside_array, UNLIKELY
        sub t1, t1, t6
        sll t1, t1, STORAGE_SHIFT
        li t0, FLASH_STORAGE
        add t1, t1, t8
        add address, t1, t0
        li at, 0
        li step, 0
        beq operation, STORAGE_ERASE, check_sectors
        beq size, 0, storage_done, UNLIKELY

// An element of UINT8 takes a half. Raw bytes and those of SINT32 lie side by side.
        move at, P31
        call back1, open_array
        and t7, t7, PUT(OSE_DESCRIPTOR_READ_ONLY, 1)
        beq t7, 0, 1f, LIKELY
        beq operation, STORAGE_READ, bad_access, UNLIKELY
1:      beq t3, CODE_OF_UINT8, 1f
        call back1, require_numbers
1:      add t7, t5, -1
        and t7, t7, size
        bne t7, 0, bad_access, UNLIKELY
        move t2, size
        or t7, done, polls
        bne t7, 0, 1f
        beq operation, STORAGE_READ, 1f
        call back2, walk_array          // `polls` is 0, and so it only checks
        move at, P31
        move t2, size
        LOOK_UP(at)
        move t8, w2
1:      call back1, check_extent
        and step, step, 2
        bne step, 0, 1f
        li step, 1
1:      move at, t6
        mul t0, done, step
        add at, at, t0
        jump ask_flash

check_sectors:
        or t0, address, size
        sll t0, t0, 32 - STORAGE_SECTOR_BITS
        bne t0, 0, bad_access, UNLIKELY
        beq size, 0, storage_done, UNLIKELY

ask_flash:
        add address, address, done
        call back1, poll_flash
        bodd w1, flash_is_busy, UNLIKELY
        lw t0, root, AT_FLASH_FITS
        bne t0, 0, choose_piece, LIKELY
        call back1, measure_flash
        bne w1, 0, storage_failed, UNLIKELY
        sw pointer_tag, root, AT_FLASH_FITS

choose_piece:
        and t0, address, FLASH_PAGE - 1
        li piece, FLASH_PAGE
        sub piece, piece, t0
        sub t0, size, done
        beq t0, 0, storage_done, UNLIKELY
        bltu piece, t0, 1f
        move piece, t0
1:      beq operation, STORAGE_READ, read_piece
        move t0, done
        hook call back2, fetch_argument
        bodd polls, read_piece
        li t2, FLASH_PROGRAM << 24
        beq operation, STORAGE_WRITE, change_flash
        sll t0, address, 32 - STORAGE_SECTOR_BITS
        bne t0, 0, read_piece
        li t2, FLASH_ERASE_SECTOR << 24
        li piece, 0
change_flash:
        li w1, FLASH_WRITE_ENABLE << 24
        li w2, 8
        call back0, command_flash
        or w1, t2, address
        li w2, 32
        call back0, command_flash
        li polls, 1
write_byte:
        beq piece, 0, storage_later, UNLIKELY
        lbu w1, root, at, 0
        add at, at, step
        add piece, piece, -1
        li w2, 8
        sll w1, w1, 24
        call back0, exchange_with_flash
        jump write_byte

read_piece:
        move w1, address
        call back0, start_reading
        add done, done, piece
        li polls, 0
        li t2, 255
        li w0, FLASH_PULSE
read_byte:
        in w1, OSE_PORT_FLASH
        PULSE; REST; PULSE; REST; PULSE; REST; PULSE; REST; PULSE; REST; PULSE; REST; PULSE; REST
        PULSE
        beq operation, STORAGE_READ, keep_byte
        beq operation, STORAGE_ERASE, 1f
        lbu t2, root, at, 0
1:      beq w1, t2, byte_read, LIKELY
storage_failed:
        li t0, STORAGE_FAILED
        jump give_result
keep_byte:
        advance t0, root, at
        sb w1, t0, 0
        beq step, 1, byte_read, LIKELY
        sb zero, t0, 1
byte_read:
        add at, at, step
        add piece, piece, -1
        bne piece, 0, read_byte
        bne done, size, storage_later
storage_done:
        li t0, 0
give_result:
        out OSE_PORT_FLASH, zero
        move R30, t0
        jump call_done

flash_is_busy:
        add polls, polls, 2
        add w1, w1, -255
        bne w1, 0, 1f, LIKELY
        add polls, polls, 2 * SILENT_POLLS
1:      srl t0, polls, PATIENCE_BITS
        bne t0, 0, storage_failed, UNLIKELY
storage_later:
        out OSE_PORT_FLASH, zero
        move arg0, done
        move arg1, polls
        jump call_later

bad_access:
        RAISE(BAD_ACCESS)
