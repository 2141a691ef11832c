// Commands to the board's flash.
#include "flash.h"
#include "kernel.h"

// Ends the last command, and sends w2 bits of the next. The flash needs 50 ns between the two.
routine command_flash, back0 takes w1, w2 gives w1 spoils w0, w2
        out OSE_PORT_FLASH, zero
        sw zero, root, AT_NEXT_LINE
routine exchange_with_flash, back0 takes w1, w2 gives w1 spoils w0, w2
        EXCHANGE_BITS(w2)
        jump back0

// Gives the status. A flash that is asleep reads as all ones, and waking takes it 3 microseconds.
routine poll_flash, back1 gives w1 spoils w0, w2
        li w1, FLASH_STATUS << 24
        li w2, 16
        call back0, command_flash
        add w0, w1, -255
        bne w0, 0, 2f, LIKELY
        WAKE_FLASH
        li w0, 100
1:      add w0, w0, -1
        bne w0, 0, 1b
        li w1, 255
2:      jump back1

// Gives 0 if the flash is large enough. In a smaller one, addresses would wrap to the bitstream.
routine measure_flash, back1 gives w1 spoils w0, w2
        li w1, FLASH_IDENTIFY << 24
        li w2, 32
        call back0, command_flash
        add w1, w1, -FLASH_SIZE_BITS
        srl w1, w1, 4
        jump back1

// Takes an address. From now on the port always holds the next byte, read ahead.
routine start_reading, back0 takes w1 spoils w0..w2
        li w0, FLASH_READ << 24
        li w2, 40
        or w1, w1, w0
        jump command_flash

// Reads the bytes from t2 up to t3, and adds them to the hash t4.
routine read_flash, back0 takes t2..t4 gives t2, t4 spoils w0..w2
        li w0, FLASH_PULSE
1:      in w2, OSE_PORT_FLASH
        PULSE; REST
        PULSE; xor t4, t4, w2
        PULSE; mul t4, t4, prime
        PULSE; sb w2, t2, 0
        PULSE; advance t2, t2, 1
        PULSE; REST
        PULSE; REST
        PULSE; REST; REST
        bne t2, t3, 1b
        jump back0
