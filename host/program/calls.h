// The system calls' numbers and limits, for the host's services, the runtime and the C library.
// Only macros, since the runtime's assembly includes it too.
#pragma once

#define CALL_PUT_STRING 0x01
#define CALL_DRAW_POINT 0x02
#define CALL_DRAW_LINE 0x03
#define CALL_RECT 0x04
#define CALL_OVAL 0x05
#define CALL_DRAW_STRING 0x06
#define CALL_EXIT 0x08
#define CALL_SLEEP 0x09
#define CALL_INKEY 0x0D
#define CALL_OPEN_WIN 0x10
#define CALL_RAND 0x13
#define CALL_FILE_READ 0x7C0
#define CALL_FILE_WRITE 0x7C1
#define CALL_WRITE 0x7D0
#define CALL_ARGUMENT 0x7D1
#define CALL_FILE 0x7D2
#define CALL_READ 0x7D3
#define CALL_STORAGE 0x7D4
#define CALL_RESTART 0x7D5

// R31 of CALL_INKEY, and what a poll may give
#define INKEY_PEEK 1
#define INKEY_CONSOLE 2
#define INKEY_SHIFT_AND_LOCKS 4
#define INKEY_BOTH_SIDES 8
#define INKEY_POLL 16
#define INKEY_NOTHING_YET (-2)

// R31 of CALL_STORAGE. A byte of a part's device stands for 1 << STORAGE_SHIFT of the flash.
#define STORAGE_READ 0
#define STORAGE_WRITE 1
#define STORAGE_ERASE 2
#define STORAGE_OPERATIONS 3
#define STORAGE_FAILED (-5) // EIO
#define STORAGE_SECTOR_BITS 12
#define STORAGE_SHIFT (STORAGE_SECTOR_BITS - 2)

// R31 of CALL_RESTART, and the causes that it gives. Two of those are the restart port's reasons.
#define RESTART_ASK 0
#define RESTART_AFTER_TRAP 1
#define RESTART_NEVER 2
#define RESTART_OPERATIONS 3
#define STARTED_BY_POWER 0
#define STARTED_BY_TRAP 1
#define STARTED_BY_WATCHDOG 2
#define STARTED_BY_HOST 3
#define TRAP_SHIFT 24 // of its number, above its address

// Added to the stream of CALL_WRITE: R33 is a place from TRY, which a host describes instead.
#define WRITE_PLACE 0x10000
#define WRITE_BINARY 0x20000 // likewise: even with no host, a line feed gets no carriage return

// R31 of CALL_FILE. Those before FILE_OPEN take a descriptor, and the others a file's number.
#define FILE_REDIRECTED 0
#define FILE_WRITE 1
#define FILE_SEEK 2
#define FILE_TRUNCATE 3
#define FILE_DESCRIBE 4
#define FILE_CLOSE 5
#define FILE_OPEN 6
#define FILE_STATUS 7
#define FILE_ACCESS 8
#define FILE_REMOVE 9
#define FILE_RENAME 10

// The longest arrays that a call may pass or get.
#define LONGEST_TEXT (1 << 16)
#define MOST_NUMBERS (1 << 14)
#define LARGEST_FILE (8 << 20)
#define LONGEST_READ 4096
