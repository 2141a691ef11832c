// One revision 2 back-end instruction.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// The values are the opcodes of a back-end file.
typedef enum {
  OP_NOP = 0x00,
  OP_LB,
  OP_LIMM,
  OP_PLIMM,
  OP_CND,
  OP_LMEM = 0x08,
  OP_SMEM,
  OP_PLMEM,
  OP_PSMEM,
  OP_PNULL,
  OP_PADD = 0x0E,
  OP_PDIF,
  OP_OR = 0x10,
  OP_XOR,
  OP_AND,
  OP_SBX,
  OP_ADD,
  OP_SUB,
  OP_MUL,
  OP_SHL = 0x18,
  OP_SAR,
  OP_DIV,
  OP_MOD,
  OP_PCP = 0x1E,
  OP_CMPE = 0x20,
  OP_CMPNE,
  OP_CMPL,
  OP_CMPGE,
  OP_CMPLE,
  OP_CMPG,
  OP_TSTZ,
  OP_TSTNZ,
  OP_PCMPE,
  OP_PCMPNE,
  OP_PCMPL,
  OP_PCMPGE,
  OP_PCMPLE,
  OP_PCMPG,
  OP_DATA = 0x2E,
  OP_TALLOC = 0x30,
  OP_TFREE,
  OP_MALLOC,
  OP_MFREE,
  OP_PUSH = 0x38,
  OP_POP,
  OP_PPUSH,
  OP_PPOP,
  OP_ENTER,
  OP_LEAVE,
  OP_FLIMM = 0x40,
  OP_FCP,
  OP_CNVIF,
  OP_CNVFI,
  OP_FCMPE = 0x48,
  OP_FCMPNE,
  OP_FCMPL,
  OP_FCMPGE,
  OP_FCMPLE,
  OP_FCMPG,
  OP_FADD = 0x50,
  OP_FSUB,
  OP_FMUL,
  OP_FDIV,

  // Word instructions, our extension for C. See docs/reference/word-instructions.md.
  OP_WMOV = 0x60,
  OP_WADD,
  OP_WSUB,
  OP_WMUL,
  OP_WAND,
  OP_WOR,
  OP_WXOR,
  OP_WSHL,
  OP_WSHR,
  OP_WSAR,
  OP_WMULH,
  OP_WDIV,
  OP_WREM,
  OP_WINDEX,
  OP_WSET,
  OP_WMASK,
  OP_WPROBE,
  OP_WADDI = 0x71, // a form with a constant is WORD_CONSTANT_FORM above the one with a register
  OP_WANDI = 0x74,
  OP_WORI,
  OP_WXORI,
  OP_WSHLI,
  OP_WSHRI,
  OP_WSARI,
  OP_WAPART,
  OP_WROL,
  OP_WROR,
  OP_WFIELD,
  OP_WSIGN8,
  OP_WSIGN16,
  OP_WLOAD = 0x80,
  OP_WLOADX,
  OP_WSTORE,
  OP_WGET,
  OP_WPUT,
  OP_WADDR,
  OP_WFRAME,
  OP_WBRANCH = 0x88,
  OP_WBRANCHI,
  OP_WCALL,
  OP_WCALLR,
  OP_WJUMP,
  OP_WRUNTIME,
  OP_WINVOKE,
  OP_WOBJECT = 0x90,
  OP_WINIT,
  OP_WLINK,
  OP_WENTRY,
  OP_WGRANT,
  OP_WCOMPARTMENT,

  OP_LIDR = 0xFD,
  OP_REM,
} Opcode;

// Prefix 2F-n is bit n of Instruction.prefixes.
enum { PREFIX_0 = 1, PREFIX_1 = 2, PREFIX_2 = 4 };

// The original has only so many labels. A longer program may have one for each instruction.
enum { REGISTER_COUNT = 0x40, ORIGINAL_LABELS = 4096 };
enum { R30 = 0x30, R31, R32, R33, R34, R35, R36, R37, R38, R39, R3A, R3B, R3E = 0x3E, R3F };
enum { P2F = 0x2F, P30, P31, P32, P3B = 0x3B, P3F = 0x3F };

// What ENTER saves and LEAVE restores. The integers' width is the instruction's `bit`.
typedef struct {
  int32_t integers, pointers, floats, float_bit;
} FrameShape;

// What a tool has made of an instruction for one run. No file holds this.
typedef enum {
  ROLE_PLAIN,
  ROLE_UNTAGGED, // in fast mode: its result gets the tag 32, whatever its width
  ROLE_STOP,     // a NOP where the debugger can pause
  ROLE_BREAK,    // one where it does
} Role;

// Fields that an opcode does not use are zero. Until the program is verified, any may be out of
// range.
typedef struct {
  Opcode op;
  uint32_t prefixes;
  int32_t dest;     // the R, P or F register written; LIDR's debug register
  int32_t a, b;     // R or F sources, in wire order; allocation: the type and count registers
  int32_t pointer;  // the P source; a second one is `b`
  int32_t bit;      // the width of an R or F result, of SMEM's source, or of PADD's offset
  int32_t a_bit;    // where sources have a width of their own: a comparison's or conversion's bit1
  int32_t b_bit;    // allocation: the width of the count
  int32_t type;     // LMEM, SMEM, PADD, DATA
  int32_t mode;     // word instructions: a condition, a shift, a service, an offset in an object
  int32_t constant; // word instructions: an operand, an offset or a size
  union {
    int32_t value; // LIMM, LIDR; REM's kind
    double real;   // FLIMM
    struct {
      int32_t label, opt; // LB; PLIMM has only the label
    };
    FrameShape frame;
  };
  GArray *items;      // int32_t: DATA's elements, extended as their type says; REM's numbers; the
                      // digits of a wide LIMM
  int32_t file, line; // an index into Program.files and a line from 1; line 0 if unknown
  int32_t statement;  // the assembler's own number for it
  Role role;
} Instruction;
