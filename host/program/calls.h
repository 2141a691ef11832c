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

// Added to the stream of CALL_WRITE: R33 is a place from TRY, which a host describes instead.
#define WRITE_PLACE 0x10000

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
