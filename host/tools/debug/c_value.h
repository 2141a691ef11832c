// Values with C's types. Any program's registers can be such
// values too. An image may be hostile, so every walk over its types is bounded.
#pragma once

#include "tools/debug/debuggee.h"

enum { HELD_WORDS = 16, DEEPEST_TYPE = 20 };

// Some bytes of memory, or of a value that was put together from registers and constants.
typedef struct {
  int type;
  int bit, bits; // of a bit field
  bool is_in_memory;
  bool is_copy;   // the program may have the variable elsewhere too
  Cell pointer;   // to that memory, with its bounds
  int64_t offset; // in the words
  Cell words[HELD_WORDS];
  uint64_t known; // a bit for each of their bytes
} CValue;

// Why a value cannot be read.
typedef enum {
  PRESENT,
  ABSENT_OPTIMISED_OUT,
  ABSENT_FREED,
  ABSENT_OUT_OF_BOUNDS,
  ABSENT_NOT_MEMORY,
  ABSENT_VOID,
} Absence;

// A value of at most 64 bits, extended as its type says.
typedef struct {
  Absence absence;
  uint64_t bits;
  Cell cell; // if it is a pointer
} CScalar;

// Without its typedefs and qualifiers.
CType c_plain_type(const Debuggee *d, int type);
int c_add_type(const Debuggee *d, CType type);
int c_basic_type(const Debuggee *d, CKind kind, int size);

CValue c_from_bits(int type, uint64_t bits);
CValue c_from_pointer(int type, Cell pointer);
CValue c_part(CValue whole, int type, int64_t offset);
CValue c_member(CValue whole, const CMember *member);
CScalar c_read(const Debuggee *d, const CValue *value);
double c_real(CScalar scalar, int size);

// The members of a structure, or the elements of an array. One with no stated length ends with its
// object.
int64_t c_part_count(const Debuggee *d, const CValue *aggregate);
CValue c_part_numbered(const Debuggee *d, const CValue *aggregate, int64_t index);

static inline bool c_is_aggregate(CKind kind) {
  return kind == C_ARRAY || kind == C_STRUCT || kind == C_UNION;
}
