// SPDX-License-Identifier: MIT
// The native encoding, for the core and for the host tools, whose C header is made from this
// file. docs/internals/native-encoding.md explains it. Keep to comments and one-line `defines.

`include "osecpu_assert.vh"
`include "osecpu_machine.vh"

`ifndef OSE_BRANCH
// Fields of every word
`define OSE_BRANCH 31:31
`define OSE_A      25:20
`define OSE_B      19:14 // the destination, in a word that has an IMM
`define OSE_DEST   13:8
`define OSE_IMM    13:0

// Branch words; IMM is the target
`define OSE_FOLLOW        30:30
`define OSE_COND          29:27
`define OSE_B_IS_IMM      26:26
`define OSE_COND_EQ       3'd0
`define OSE_COND_NE       3'd1
`define OSE_COND_LT       3'd2
`define OSE_COND_GE       3'd3
`define OSE_COND_LTU      3'd4
`define OSE_COND_GEU      3'd5
`define OSE_COND_DIRECT   3'd6 // no condition: jump, call, make a code pointer or enter a gate
`define OSE_COND_ODD      3'd7
`define OSE_DIRECT_BANK   21:20
`define OSE_DIRECT_WRITES 22:22
`define OSE_DIRECT_GATE   23:23

// Integer words
`define OSE_POINTER   30:30
`define OSE_HAS_IMM   29:29
`define OSE_ALU       28:26
`define OSE_ALU_ADD   3'd0
`define OSE_ALU_SUB   3'd1 // with IMM: an addition that wraps
`define OSE_ALU_MUL   3'd2
`define OSE_ALU_SHIFT 3'd3
`define OSE_ALU_AND   3'd4
`define OSE_ALU_OR    3'd5
`define OSE_ALU_XOR   3'd6
`define OSE_ALU_MISC  3'd7 // with IMM: a constant, whose width is in A
`define OSE_WIDTH       4:0 // 0 means 32
`define OSE_CHECK_TAGS  5:5
`define OSE_CHECK_RANGE 6:6
`define OSE_PROBE       7:7
`define OSE_SHIFT_LEFT   5:5
`define OSE_SHIFT_SIGNED 6:6
`define OSE_SHIFT_ROTATES 7:7
`define OSE_SHIFT_DROPPED 12:8 // with IMM: the upper bits that a rotation clears
`define OSE_SHIFT_OF_BYTE 11:11 // set in 24 and not in 16: a signed rotation fills them from bit 7
`define OSE_UPPER      25:24 // both set in an upper constant
`define OSE_UPPER_BITS 23:20

// MISC words. An odd function writes no register; from 8 on they are privileged.
`define OSE_MISC                7:4
`define OSE_ARGUMENT            3:0
`define OSE_MISC_SET            4'd0
`define OSE_MISC_DIVIDE         4'd1
`define OSE_MISC_GET_TAG        4'd2
`define OSE_MISC_READ           4'd4
`define OSE_MISC_SET_TAG        4'd6
`define OSE_MISC_GET_DESCRIPTOR 4'd8
`define OSE_MISC_OUT            4'd9
`define OSE_MISC_GET_FAULT      4'd10
`define OSE_MISC_SET_DESCRIPTOR 4'd11
`define OSE_MISC_IN             4'd12
`define OSE_MISC_SET_CODE       4'd15
`define OSE_SET_COND            2:0
`define OSE_SET_MASK            3:3
`define OSE_READ_HIGH           0:0
`define OSE_READ_QUOTIENT       1:1
`define OSE_READ_REMAINDER      2:2
`define OSE_GET_BOUNDS          0:0
`define OSE_GET_ATTRIBUTES      1:1
`define OSE_GET_HIGH            0:0 // these two in place of the fault
`define OSE_GET_POINTER         1:1

// Pointer words. Banks 1 and 2 make typed accesses; 0 and 3 make raw ones.
`define OSE_BANK 29:28
`define OSE_BANK_R      2'd0
`define OSE_BANK_P      2'd1
`define OSE_BANK_EXTRA  2'd2
`define OSE_BANK_KERNEL 2'd3
`define OSE_FORM 27:26
`define OSE_FORM_LOAD     2'd0
`define OSE_FORM_STORE    2'd1
`define OSE_FORM_ADVANCE  2'd2
`define OSE_FORM_REGISTER 2'd3
`define OSE_USE 7:6
`define OSE_USE_LOAD    2'd0
`define OSE_USE_INDEX   2'd1
`define OSE_USE_ADVANCE 2'd2
`define OSE_USE_MOVE    2'd3
`define OSE_MOVE_BANK     1:0
`define OSE_MOVE_SWITCHES 3:3
`define OSE_MOVE_LEAVES   4:4
`define OSE_MOVE_JUMPS    5:5
`define OSE_RAW_OFFSET   10:0
`define OSE_TYPED_OFFSET 7:0

// The access field is DEST in a word with an offset, and this otherwise
`define OSE_ACCESS 5:0
`define OSE_ACCESS_SIZE   5:4 // byte, half, word, word
`define OSE_ACCESS_SIGNED 3:3
`define OSE_ACCESS_SCALE  2:1 // raw
`define OSE_ACCESS_TYPE   5:1 // typed
`define OSE_ACCESS_QUIET  0:0 // typed
`define OSE_TYPE_RAW  5'd3
`define OSE_TYPE_CODE 5'd7
`endif
