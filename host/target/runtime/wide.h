// The support library's entry for integers of more than 32 bits: what it and the translator agree
// on.
//
// Digits live in the object of the context's registers.
// An operand is a *description* and the offset of its digits. A
// description with a tag is a narrow value; with the tag 0 it is the width of a wide one, or 0.
// arg0 and arg1 are the sources' offsets and arg2 the result's. The result's top digit comes back
// in arg0.
#pragma once

#include "layout.h"

#define WIDE_POINTER (-8) // from the own table

// At that pointer. The first three hold the offsets of scratch space.
#define WIDE_SCRATCH_A 0
#define WIDE_SCRATCH_B 4
#define WIDE_SCRATCH_RESULT 8
#define WIDE_NARROW_A 12
#define WIDE_NARROW_B 16
#define WIDE_NARROW_RESULT 20
#define WIDE_SIGN 24
#define WIDE_SHIFT 28
#define WIDE_HEADER_BYTES 32

// X00 to X2F are the high words of pairs, of which there are few enough to leave the support
// library room for the registers that it borrows. These follow.
#define WIDE_PAIR_ROWS 0x30
#define MOST_PAIRS (WIDE_PAIR_ROWS - SUPPORT_TEMPORARIES)
#define WIDE_ROW_A 0x30
#define WIDE_ROW_B 0x31
#define WIDE_ROW_MODE 0x32
#define WIDE_ROW_RETURN 0x33
#define WIDE_ROW_STAND_INS 0x34

// The mode
#define WIDE_OPERATION 4, 0
#define WIDE_WRAPS 32
#define WIDE_LOOSE_A 64 // the operand needs only to be defined
#define WIDE_LOOSE_B 128
#define WIDE_WIDTH 31, 8

// Arithmetic has the low four bits of its opcode.
#define WIDE_OR 0
#define WIDE_XOR 1
#define WIDE_AND 2
#define WIDE_SBX 3
#define WIDE_ADD 4
#define WIDE_SUB 5
#define WIDE_MUL 6
#define WIDE_SHL 8
#define WIDE_SAR 9
#define WIDE_DIV 10
#define WIDE_MOD 11
#define WIDE_COMPARE 12 // gives -1, 0 or 1
#define WIDE_TEST 13    // gives 0 if the AND is zero
#define WIDE_EXTEND 14  // SBX with prefix 2F-1

// These have one source.
#define WIDE_COPY 16
#define WIDE_INSPECT 17     // gives the low word, the nearest 32-bit value, and WIDE_NOT_*
#define WIDE_FROM_DOUBLE 18 // the source is the bits of one
#define WIDE_TO_PARTS 19    // as f_from_parts takes them

#define WIDE_NOT_SINT32 1
#define WIDE_NOT_UINT32 2
