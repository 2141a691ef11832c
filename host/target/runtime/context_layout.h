// The kernel's data for recovery, threads and compartments. Only a program that uses one of those
// has it.
#pragma once

#include "layout.h"
#include "program/contexts.h"

#define STACK_TOP_REGISTER 0x32 // in the kernel bank: the running context's record,
#define THREAD_REGISTER 0x38    // and its thread

// A context's record lies on the stack, just above the part that the context can reach. It holds
// what the caller gets back.
#define RECORD_SITE 0
#define RECORD_OUTER 4 // the caller's record, in bytes from DATA_BASE
#define RECORD_LOCALS 8
#define RECORD_TABLE 12
#define RECORD_OWN_TABLE 16
#define RECORD_COMPARTMENT 20
#define RECORD_KIND 24   // a byte; with the next it is 0 in a plain call, which has no more fields
#define RECORD_DOOM 25   // a byte: the trap that awaits the caller
#define RECORD_RETURN 28 // R39
#define RECORD_FAULT 32  // where TRY wants a trap described
#define RECORD_LIMIT 36  // the caller's THREAD_LIMIT
#define RECORD_CYCLES 40 // that this context has left, or 0 for no limit
#define RECORD_BYTES 44

#define KIND_FULL 1 // it has every field
#define KIND_CATCHES 2
#define KIND_FIRST 4 // of its thread. Its doom is the thread's own.

// A thread. All but the main one are blocks of the heap, and their stack follows their registers.
#define THREAD_NEXT 4
#define THREAD_PRIORITY 8
#define THREAD_NUMBER 12
#define THREAD_LIMIT 16 // of its stack
#define THREAD_DOOM 20  // the trap that awaits its innermost context
#define THREAD_WORD 24  // that it awaits, or 0 if it is ready
#define THREAD_VALUE 28
#define THREAD_DEADLINE 32
#define THREAD_OWNER 36
// While another runs
#define THREAD_PARKED 40
#define THREAD_SITE 44
#define THREAD_TABLE 48
#define THREAD_OWN_TABLE 52
#define THREAD_STACK 56
#define THREAD_TOP 60
#define THREAD_FLOOR 64
#define THREAD_COMPARTMENT 68
#define THREAD_LOCALS 72
#define THREAD_LAST_LOCAL 76
#define THREAD_RETURN 80 // R39
#define THREAD_RESULT 84 // R30
#define THREAD_RESUME 88 // the word at which it was preempted
#define THREAD_HIGH 92
#define THREAD_QUOTIENT 96
#define THREAD_REMAINDER 100
#define THREAD_SPENT 104 // see cycle_limits.s
// A word for each compartment: its table, if a call needs nothing more; and the thread's own there
#define THREAD_TABLES 108
#define THREAD_OWN_TABLES (THREAD_TABLES + 4 * MOST_COMPARTMENTS)
#define THREAD_ROWS (THREAD_OWN_TABLES + 4 * MOST_COMPARTMENTS)

#define PARKED_AT_GATE 0 // it keeps no register
#define PARKED_IN_PROGRAM 1
#define PARKED_IN_SUPPORT 2

// A compartment. The recipes and the list are in bytes from DATA_BASE, or 0.
#define COMPARTMENT_TABLE 0
#define COMPARTMENT_GLOBALS 4 // a recipe, if it can be restarted
#define COMPARTMENT_OWN 8     // one for a thread's own objects
#define COMPARTMENT_BYTES 12
#define COMPARTMENT_OBJECTS 16
#define COMPARTMENT_MOST_BYTES 20 // each of these five is negative if it is not stated
#define COMPARTMENT_MOST_OBJECTS 24
#define COMPARTMENT_STACK 28
#define COMPARTMENT_CYCLES 32
#define COMPARTMENT_PRIORITY 36
#define COMPARTMENT_IS_GUEST 40
#define COMPARTMENT_CONTROLS 44 // a bit for each other one
#define COMPARTMENT_CALLS 48    // halves, up to a 0
#define COMPARTMENT_SHIFT 6

// An entry is an array of a type that no program can make, so the core itself checks one.
#define CODE_OF_ENTRY TYPE_CODE(3, 0, 2)
#define ENTRY_ACCESS (PUT(OSE_ACCESS_TYPE, CODE_OF_ENTRY) | PUT(OSE_ACCESS_QUIET, 1))
#define ENTRY_STUB 0 // where other compartments come in
#define ENTRY_FUNCTION 4
#define ENTRY_COMPARTMENT 8
#define ENTRY_BYTES 12

// A recipe lists a table and then its objects, each with its first words; then links among them.
// Each list ends with a negative word.
#define RECIPE_SIZE 0
#define RECIPE_ALIGNMENT 4 // these four are halves
#define RECIPE_ATTRIBUTES 6
#define RECIPE_SLOT 8 // in bytes from the table's start
#define RECIPE_CONTENTS_SIZE 10
#define RECIPE_CONTENTS 12
#define LINK_POSITION 0
#define LINK_SLOT 4   // of the object that holds it, a half,
#define LINK_TARGET 6 // and of the global that it points into
#define LINK_OFFSET 8
#define LINK_BYTES 12
#define TABLE_BIAS 8 // a pointer to a table points so far into it

// The rules for a backtrace are words, each for the code from its address on.
#define RULE_ADDRESS 31, 18
#define RULE_RETURN_REGISTER 17, 12 // or all ones outside C
#define RULE_HAS_MOVED 11, 11       // the frame base, at a trap too
#define RULE_FRAME_WORDS 10, 0      // of a call

#define AT_THREADS RUNTIME_BYTES // the first of the list
#define AT_THREAD_COUNT (AT_THREADS + 4)
#define AT_LAST_THREAD (AT_THREAD_COUNT + 4) // its number
#define AT_THREAD_BYTES (AT_LAST_THREAD + 4) // of one, without its stack
#define AT_TICKS (AT_THREAD_BYTES + 4)
#define AT_TICKS_SEEN (AT_TICKS + 4)
#define AT_INTERRUPTS (AT_TICKS_SEEN + 4) // a pointer to that device
#define AT_RULES (AT_INTERRUPTS + 4)
#define AT_RULES_END (AT_RULES + 4)
#define AT_STUBS (AT_RULES_END + 4) // the address of the code that is part of no instruction
#define AT_OWNERS (AT_STUBS + 4)    // a byte for each unshared descriptor: 0, or 1 + who is charged
#define AT_LOANS (AT_OWNERS + 4)    // the oldest
#define AT_RECIPE (AT_LOANS + 4)    // what is left of the one that is being built,
#define AT_BUILT (AT_RECIPE + 4)    // its table,
#define AT_LINKED (AT_BUILT + 4)    // and that of the globals
#define AT_COMPARTMENT_COUNT (AT_LINKED + 4)
#define AT_HANDLERS_COMPARTMENT (AT_COMPARTMENT_COUNT + 4)
#define AT_TRACE (AT_HANDLERS_COMPARTMENT + 4)
#define AT_COMPARTMENTS (AT_TRACE + 4 * FAULT_WORDS)
