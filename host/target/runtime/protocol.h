// The wire protocol, for both of its ends. docs/reference/wire-protocol.md explains it.
#pragma once

#define PROTOCOL_VERSION 2

// Both directions are checked with 32-bit FNV-1a, which costs the core two instructions a byte.
#define HASH_SEED 0x811C9DC5
#define HASH_PRIME 0x01000193

// What resets the board; see rtl/soc/osecpu_receiver.v. With those around it, whole words.
#define KEY_BYTES 510
#define RESET_BYTES 524

// Host to board: packets of a header word, the payload and the hash of all bytes since the reset.
#define PACKET_KIND 7, 0
#define PACKET_WORDS 15, 8
#define PACKET_ADDRESS 31, 16
#define MOST_PACKET_WORDS 120 // so that no packet holds the key
#define MOST_REPLY_WORDS 16

#define PACKET_HELLO 1
#define PACKET_CLEAR 2
#define PACKET_CODE 3
#define PACKET_DATA 4
#define PACKET_POINTERS 5
#define PACKET_DESCRIPTORS 6
#define PACKET_GO 7
#define PACKET_RESULTS 8
#define PACKET_FILE 9
#define PACKET_FINISH 10
#define PACKET_AGAIN 15 // in place of results: there is no input yet
#define PACKET_REFUSED 16 // or the number of a trap, for a program that may catch it

// For the debugger. The board answers each of these packets with READY, after any cells.
#define PACKET_PEEK 11   // a count of cells from the address, which is in words
#define PACKET_PATCH 12  // pairs of a code address and a word
#define PACKET_RETAG 13  // the tag for every integer register, and a bit for each one to skip
#define PACKET_RESUME 14 // the three words of AT_WATCH
#define PACKET_POKE 20     // a value and its tag, for an address like PEEK's
#define PACKET_EXCHANGE 21 // the registers of a paused handler and of what it interrupted
#define PEEK_ROWS 0x4000 // from this address on are the registers, as privileged code numbers them
#define PAUSE 0          // a byte between packets, which asks for a pause at the next stop
#define UNKNOWN_TAG 63   // passes every check

// A byte with this bit, between packets, counts the units of the frames that the host has used up.
#define CREDIT 0x80
#define UNIT_SHIFT 5
#define WINDOW_UNITS 112 // with one more frame, less than an FT2232H's buffer of 4 KB

// Board to host: frames of a length byte, the payload and a hash. The payloads, joined, are
// messages.
#define MESSAGE_HELLO 1
#define MESSAGE_BAD_PACKET 2
#define MESSAGE_STARTED 3
#define MESSAGE_READY 4
#define MESSAGE_END 5
#define MESSAGE_RESTARTED 6 // from the loader, at each reset between a restart and the next program
#define MESSAGE_INPUT 7 // asks for standard input; a FILE packet brings a count and so many bytes
#define MESSAGE_BLOCK 0x80   // from programmer.s: a hash follows
#define MESSAGE_NO_FLASH 0x81 // none answers, or it is too small

// 0 1 waits changed:2 000, then changed:8, then each register that changed
#define MESSAGE_CALL 0x40
#define CALL_WAITS 0x20
#define CALL_CHANGED_SHIFT 3
#define CALL_SITE 9       // it follows R30 to R38 as if it were one more
#define WHOLE_VALUE (-128) // in place of a difference: a tag and four bytes follow

// Up to 15 drawPoints, each next to the last: the header has a kind and a count that is not 0.
#define POINT_COUNT 6, 3
#define POINT_KIND_BITS 0x87
#define POINTS_BYTES 0x80 // with a bit for each byte of the colour that follows, for each point
#define POINTS_STEPS 1    // each colour changes as much as it last did
#define POINTS_BACK 2     // the first undoes the last change, and the others stay so
#define POINTS_GREY 3     // a byte each
#define POINTS_NEAR 4     // two bytes each: five bits of change for each byte of the colour
#define NEAR_BIAS 0x101010
#define MESSAGE_TURN 0x08 // points now go down if they went right, and the other way round

#define IN_HANDLER (1 << 16) // with an ending and its trap
#define ENDING_END_OF_CODE 0
#define ENDING_TRAP 1
#define ENDING_CALL 2 // a system call that cannot return; the host serves it from the registers
#define ENDING_STOP_CALL 3
#define ENDING_ASKED 4
#define ENDING_BAD_REPLY 5
#define ENDING_PAUSED 6 // at one of the debugger's stops
#define ENDING_NO_TAGS 7 // the program needs tags, and the core was built without them

// An ending reports these registers, numbered as privileged code sees them: X3C on, P, then R.
#define FIRST_REPORTED_ROW 124

// With floats or wide integers it starts at X00, and the words from AT_REGISTERS on follow the
// rows.
#define FIRST_WIDE_ROW 64

// Then comes the count of bytes on the stack, and at most so many of them. A program with stops
// sends two words in their place: AT_HIGHEST_STACK and the stack's pointer.
#define MOST_REPORTED_STACK 4096
