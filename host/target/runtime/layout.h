// Where things are on the core: what the translator, the runtime and the host agree on.
#pragma once

#include "back/native/machine.h"
#include "program/heap.h"

#define LOADER_WORDS OSE_FIRST_GATE
#define RUNTIME_START (OSE_FIRST_GATE + OSE_GATES) // the loader sends faults here

// The kernel's own data, in bytes from DATA_BASE. The program's data follows, then the heap; the
// stack grows down from the end. Each place is that before it, plus the size of that.
#define AT_FRAME 0                          // the frame that is being filled for the host
#define AT_REPLY 256                        // the words of the host's reply
#define AT_FREE_LISTS (AT_REPLY + 64)       // of heap blocks, by size
#define AT_LOCAL_LISTS (AT_FREE_LISTS + 4)  // between those: of the blocks that locals have left
#define AT_TYPE_CODES (AT_FREE_LISTS + 128) // a byte for each bytecode type
#define AT_FILE_BYTES (AT_TYPE_CODES + 24)  // for each type code: what fileWrite takes of one
#define AT_LAST_LOCAL (AT_FILE_BYTES + 32)  // the newest: its pointer's name, above its block
#define AT_FIRST_STACK (AT_LAST_LOCAL + 4)  // the main thread's FIRST_STACK, or 0 while it runs
#define AT_FREED (AT_FIRST_STACK + 4)       // bytes of large blocks, since the last merge
#define AT_MERGE_AFTER (AT_FREED + 4)       // 0 before the first

// Shared descriptors; see shelves.h
#define SHARED_BITS 3 // these top bits of their numbers are ones
#define SHARED_DESCRIPTORS (DESCRIPTOR_COUNT >> SHARED_BITS)
#define FIRST_SHARED_DESCRIPTOR (DESCRIPTOR_COUNT - SHARED_DESCRIPTORS)
#define SHELF_COUNT 30 // for the generations from 1 on
#define RETIRED 1      // a shelf or a slot that must wait for a sweep; one that is 0 is free
#define SHELF_BIAS 8   // from its block to its slots. From there come these two bytes,
#define SHELF_ATTRIBUTES (-4)
#define SHELF_NEXT (-3)                       // before which no slot is free,
#define SHELF_OWNERS (4 * SHARED_DESCRIPTORS) // and with quotas, a byte for each slot

#define AT_SHELVES (AT_MERGE_AFTER + 4)               // a half for each: where its slots are
#define AT_SHELF_BYTES (AT_SHELVES + 2 * SHELF_COUNT) // from the translator: of a block
#define AT_OPEN_SHELF (AT_SHELF_BYTES + 4)            // its generation, or 0 if all are full
#define AT_RETIRED_SLOTS (AT_OPEN_SHELF + 4)
#define AT_LAST_MISS (AT_RETIRED_SLOTS + 4)

// Of the other descriptors, the heap leaves so many to locals, and locals so many to loans.
#define LEFT_BY_HEAP 79
#define LEFT_BY_LOCALS 16
#define MOST_OBJECTS (FIRST_SHARED_DESCRIPTOR - LEFT_BY_HEAP + SHELF_COUNT * SHARED_DESCRIPTORS)

// From the translator
#define AT_SUPPORT (AT_LAST_MISS + 4)          // the address of the support library's first word,
#define AT_PROGRAM (AT_SUPPORT + 4)              // and of the program's
#define AT_COPIES_START (AT_PROGRAM + 4)         // a half: that of the reordered copies of loops,
#define AT_COPIES_LENGTH (AT_COPIES_START + 2)   // and a half: their words
#define AT_HEAP (AT_COPIES_LENGTH + 2)           // where the heap starts
#define AT_FIRST_DESCRIPTOR (AT_HEAP + 4)             // the first that the heap may use
#define AT_FRESH_DESCRIPTOR (AT_FIRST_DESCRIPTOR + 4)      // the first that has never been used
#define AT_TABLE (AT_FRESH_DESCRIPTOR + 4)            // the program's table of pointers
#define AT_OWN_TABLE (AT_TABLE + 4)              // and that of the first context's own objects
#define AT_RESERVE (AT_OWN_TABLE + 4)              // what stays the stack's, below it
#define AT_HEAP_RESERVE (AT_RESERVE + 4)         // those, and for C also KEPT_BYTES
#define AT_REGISTERS (AT_HEAP_RESERVE + 4)       // where F registers and wide digits start,
#define AT_REGISTERS_END (AT_REGISTERS + 4)      // and end
#define AT_NEEDS_TAGS (AT_REGISTERS_END + 4)     // not 0 unless the program is in fast mode

// Handlers
#define HANDLER_COUNT 7
#define HANDLERS_LOCAL_BYTES 2048
// Descriptors for those, just below AT_FIRST_DESCRIPTOR. Half must outlast the longest sweep.
#define HANDLERS_DESCRIPTORS (DESCRIPTOR_COUNT / 8)
#define AT_HANDLERS (AT_NEEDS_TAGS + 4)                      // a code pointer for each source
#define AT_HANDLERS_TABLE (AT_HANDLERS + 4 * HANDLER_COUNT)  // from the translator: their own table,
#define AT_HANDLERS_GLOBALS (AT_HANDLERS_TABLE + 4)          // their compartment's table,
#define AT_HANDLERS_STACK (AT_HANDLERS_GLOBALS + 4)           // their stack's top,
#define AT_HANDLERS_LOCALS (AT_HANDLERS_STACK + 4)           // the room for their locals,
#define AT_HANDLERS_REGISTERS (AT_HANDLERS_LOCALS + 4)       // and their AT_REGISTERS
#define AT_HANDLERS_ENDING (AT_HANDLERS_REGISTERS + 4)       // not 0 once one has trapped or paused
#define AT_HANDLERS_WORN (AT_HANDLERS_ENDING + 4)            // none may run before a sweep
#define AT_HANDLED (AT_HANDLERS_WORN + 4)                    // one has run since the last wait
#define AT_WANTS_SWEEP (AT_HANDLED + 4)

// Pages, all from the translator
#define AT_FRAMES (AT_WANTS_SWEEP + 4)            // points to a half for each: the page that it has
#define AT_FIRST_LOOSE_FRAME (AT_FRAMES + 4)      // the address of the first that is not pinned,
#define AT_NEXT_FRAME (AT_FIRST_LOOSE_FRAME + 4)  // and of the first that is free
#define AT_STUBS_END (AT_NEXT_FRAME + 4)          // they start at AT_PROGRAM
#define AT_PAGES_END (AT_STUBS_END + 4)           // a linear address
#define AT_PAGES (AT_PAGES_END + 4)               // in the flash: where linear address 0 would be,
#define AT_LINKS (AT_PAGES + 4)                   // and the links, of two words each
#define AT_LINK_COUNT (AT_LINKS + 4)
#define AT_LINK_GROUPS (AT_LINK_COUNT + 4)        // a word for each: the number of its first link
#define AT_BREAKPOINTS (AT_LINK_GROUPS + 4)

// Lines of the flash
#define AT_LINE_CACHE (AT_BREAKPOINTS + 4) // from the translator: points to the first slot's words
#define AT_NEXT_LINE (AT_LINE_CACHE + 4)   // that the flash would send; 0 if it may be busy or asleep
#define AT_LINES_READ (AT_NEXT_LINE + 4)
#define AT_LINE_HASH (AT_LINES_READ + 4)
#define AT_FLASH_BLOCK 0x400 // what programmer.s writes

// Constants in the flash. The first three are from the translator.
#define AT_FIRST_CONSTANT (AT_LINE_HASH + 4)        // their descriptors, as a pointer has them:
#define AT_CONSTANTS_SPAN (AT_FIRST_CONSTANT + 4)   // the first, and how many
#define AT_CONSTANT_RECORDS (AT_CONSTANTS_SPAN + 4) // in the flash: where descriptor 0's would be
#define AT_LAST_CONSTANT (AT_CONSTANT_RECORDS + 4)  // the name that was read last,
#define AT_CONSTANT (AT_LAST_CONSTANT + 4)          // and its record
#define AT_LAST_READER (AT_CONSTANT + 12)           // the word that did, and what that says
#define AT_READER_OFFSET (AT_LAST_READER + 4)
#define AT_READER_FORM (AT_READER_OFFSET + 4)
#define AT_READER_SCALE (AT_READER_FORM + 1)
#define AT_READER_BYTES (AT_READER_SCALE + 1)    // less 1
#define AT_ARGUMENT_PLACE (AT_READER_FORM + 4)   // in the flash, of a gate's array; or 0
#define AT_ARGUMENT_ROOM (AT_ARGUMENT_PLACE + 4) // the bytes from there to its end

// System calls
#define AT_FILE_SHIFT (AT_ARGUMENT_ROOM + 4)  // 1 if a file comes as UINT8, and 0 if as raw bytes
#define AT_WRITTEN (AT_FILE_SHIFT + 2)     // for a write, its upper half: the bytes that have gone
#define AT_FLASH_FITS (AT_FILE_SHIFT + 4)  // not 0 once it is known to hold the storage
#define AT_LAST_VALUES (AT_FLASH_FITS + 4) // of R35 to R38, as the host last saw them
#define AT_LAST_TAGS (AT_LAST_VALUES + 16) // a byte for each of R30 to R38

// The ring of input: where it lies, its oldest byte, and where the next goes
#define AT_INPUT_START (AT_LAST_TAGS + 12)
#define AT_INPUT_END (AT_INPUT_START + 4)
#define AT_INPUT_OLDEST (AT_INPUT_END + 4)
#define AT_INPUT_FREE (AT_INPUT_OLDEST + 4)
#define AT_INPUT_DENIED (AT_INPUT_FREE + 4) // to handlers, whose compartment has no grant for it

// From the host, for each run
#define AT_SETTINGS (AT_INPUT_DENIED + 4)
#define AT_STOP_CALL AT_SETTINGS
#define AT_STOP_COUNT (AT_STOP_CALL + 4)
#define AT_RANDOM (AT_STOP_COUNT + 4)
#define AT_LINES (AT_RANDOM + 16) // their address in the flash,
#define AT_LINES_HASH (AT_LINES + 4) // and where each one's hash starts from
#define AT_WATCH (AT_LINES_HASH + 4) // where the debugger wants a pause; see debug.s
#define AT_WATCH_SPAN (AT_WATCH + 4)
#define AT_WATCH_STACK (AT_WATCH_SPAN + 4)
#define AT_HIGHEST_STACK (AT_WATCH_STACK + 4) // at any stop since the last pause
#define RUNTIME_BYTES (AT_HIGHEST_STACK + 4)

// With no host there are no frames and no replies, so their memory is used again; see alone.s.
#define TEXT_HISTORY 0                   // in the formatter's room: the last 256 bytes of a text,
#define TEXT_DIGITS (TEXT_HISTORY + 256) // and 32 digits
#define TEXT_ROOM_BYTES (TEXT_DIGITS + 32)
#define AT_TEXT_ROOM (AT_FRAME + TEXT_ROOM_BYTES) // the pointer to that room, which is at AT_FRAME
#define AT_MID_LINE (AT_TEXT_ROOM + 4)
#define AT_PHRASES (AT_MID_LINE + 4) // where the text of the endings is
#define AT_EXIT_CODE (AT_PHRASES + 4)
#define AT_START_CAUSE (AT_EXIT_CODE + 4)
#define AT_START_TRAP (AT_START_CAUSE + 4) // the last run's trap, above its address
#define AT_AFTER_TRAP (AT_START_TRAP + 4)  // what the program has chosen
#define AT_SMALL_INPUT (AT_AFTER_TRAP + 4) // the ring of a program that seems not to read
#define AT_PASSWORD AT_STOP_COUNT          // these two outlast a report
#define AT_ENDING AT_WATCH
#define PHRASE_EXIT 32
#define PHRASE_TRAP 33
#define PHRASE_AT 34
#define PHRASE_END 35
#define PHRASE_NO_TAGS 36

#define LOADER_BYTES 512 // at the end: the loader's buffers, and later the stack

// The descriptors that every program has
#define CODE_DESCRIPTOR 0
#define TEXT_ROOM_DESCRIPTOR 1 // never freed, so DEAD_POINTER can name its last generation
#define ROOT_DESCRIPTOR 2 // all of the data; only the kernel holds it
#define STACK_DESCRIPTOR 3
#define TABLE_DESCRIPTOR 4
#define FIRST_DATA_DESCRIPTOR 5

// A program that is larger than the code memory has linear addresses from CODE_WORDS on. A far
// pointer is one of those under the next descriptors, through which the core will not jump.
#define PAGE_BITS 6
#define PAGE_WORDS (1 << PAGE_BITS)
#define FRAME_COUNT (CODE_WORDS / PAGE_WORDS)
#define FAR_DESCRIPTORS (1 << (18 - OSE_ADDRESS_BITS))
#define FAR_POINTERS POINTER(FIRST_DATA_DESCRIPTOR, 0)
#define LINEAR_ADDRESSES (FAR_DESCRIPTORS << OSE_ADDRESS_BITS)
#define BREAKPOINT_BITS 1024

// A link that is still to be made is a load that needs privilege. Its offset, which the kernel gets
// as the fault's pointer, is the link's number within a group of pages.
#define LINK_GROUP_BITS FIELD_BITS(OSE_RAW_OFFSET)
#define LINK_GROUP_WORDS (1 << LINK_GROUP_BITS)
#define ZERO_REGISTER 0x12
#define UNLINKED_WORD (PUT(OSE_POINTER, 1) | PUT(OSE_BANK, OSE_BANK_KERNEL) | PUT(OSE_A, ZERO_REGISTER))

// An F register is its value, low word first, and how many words that has.
#define FLOAT_WORDS 8
#define FLOAT_BYTES 12

#define STORAGE_BASE (DATA_BASE / 4) // of the addresses that stand for the storage; see storage.s
#define DEVICE_GENERATION LAST_GENERATION // no other live descriptor has it

#define DEAD_POINTER (PUT(OSE_PTR_GENERATION, LAST_GENERATION) | POINTER(TEXT_ROOM_DESCRIPTOR, 0))

// An element's type code is {size 2, signed 1, variant 2}. A type of up to 4 bits takes a byte and
// one of up to 12 a half, which leaves room for the "never written" mark; the others take a word.
#define TYPE_CODE(size, is_signed, variant) ((size) << 3 | (is_signed) << 2 | (variant))
#define CODE_OF_UINT8 TYPE_CODE(1, 0, 0)
#define CODE_OF_SINT32 TYPE_CODE(3, 1, 0)
#define CODE_OF_VPTR TYPE_CODE(3, 0, 1)
#define CODE_OF_FAR_CODE TYPE_CODE(1, 0, 3)
#define CODE_OF_NO_TYPE TYPE_CODE(3, 1, 3)
#define BYTE_MARK 0x80
#define HALF_MARK 0x8000

// R3C to R3E are the translator's temporaries and a gate's arguments. The program's own R3C to R3E
// are X3C to X3E.
#define FIRST_TEMPORARY 0x3C
#define SITE_REGISTER OSE_FIRST_BASE // these four are in the kernel bank
#define OWN_TABLE_REGISTER 0x3D
#define TABLE_REGISTER 0x3E
#define STACK_REGISTER 0x3F

// The support library returns through this X register. Its sources name so many R registers, from
// R00 on, for which it borrows others; floats and text need the smaller number.
#define SUPPORT_RETURN_REGISTER 0x3B
#define SUPPORT_TEMPORARIES 20
#define FLOAT_TEMPORARIES 15
#define BORROWING_REGISTER 0x3A // in the X bank: not 0 while that bank holds the program's values

// The sets of registers that the kernel saves for a thread
#define PROGRAM_ROWS 0
#define SUPPORT_ROWS 1 // those that only the support library names

// The word on top of the stack says what lies there. A frame's shape has a higher number.
#define STACK_EMPTY 0
#define STACK_ARRAY 1 // its pointer is the next word
#define STACK_POINTER (-1)              // a pushed value follows these two
#define STACK_INTEGER(bit) (-1 - (bit))
