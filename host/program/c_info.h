// What `osecpu-cc -g` tells the debugger: C's types and variables, and where their values are.
// Every field is 32 bits, so an image holds the tables as they are. See
// docs/reference/image-format.md.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
  C_VOID,
  C_SIGNED,
  C_UNSIGNED,
  C_BOOL,
  C_REAL,
  C_ENUM, // its target is the integer type
  C_POINTER,
  C_ARRAY,
  C_STRUCT,
  C_UNION,
  C_FUNCTION, // its members are the parameters
  C_TYPEDEF,
  C_QUALIFIED, // its name is the qualifier
  C_KINDS
} CKind;

enum { UNKNOWN_LENGTH = -1 };

// A name is an offset in CInfo.names. Types may refer to each other in cycles.
typedef struct {
  int32_t kind, name, size, target;
  int32_t length; // of an array
  int32_t first_member, members;
} CType;

typedef struct {
  int32_t name, type;
  int32_t position; // in bits; an enumerator's value
  int32_t bits;     // 0 unless it is a bit field
} CMember;

// A block, or the whole of a function or of an inlined copy. Scope 0 holds the globals.
typedef struct {
  int32_t parent, is_function;
} CScope;

// The instructions from `first` to the next span are in this scope.
typedef struct {
  int32_t first, scope;
} CSpan;

typedef struct {
  int32_t name, file; // the file's name
  int32_t type, scope;
  int32_t argument; // counts from 1; 0 for no parameter
  int32_t first_place, places;
} CVariable;

typedef enum {
  PLACE_REGISTER,
  PLACE_FRAME,    // at this offset from the base
  PLACE_CONSTANT, // the word itself
  PLACE_OBJECT,   // the word is a pointer to this label
  PLACE_STALE,    // the optimiser may have put off a store to the variable, or made one early
  PLACE_HOME,     // the code itself reads the variable from its other place, which is no copy
  PLACE_KINDS
} CPlaceKind;

// Where some bytes of a variable are, from point `first` until `end`. Point 2n is just before
// instruction n, and point 2n + 1 is during the call that it makes.
typedef struct {
  int32_t first, end;
  int32_t offset, size;
  int32_t kind, where;
  int32_t addend;
  int32_t is_indirect; // the word, with the addend, points to the bytes
} CPlace;

// No variable has its value yet in this scope. This variable has no name, and is only ever stale.
enum { PROLOGUE_SCOPE = 1, ALL_MEMORY = 0 };

#define RESULT_NAME "return" // a function's scope has this variable, for its type

enum { C_TABLES = 7 };

typedef union {
  struct {
    GArray *names, *types, *members, *scopes, *spans, *variables, *places;
  };
  GArray *tables[C_TABLES];
} CInfo;

// It has only the rows that every program has.
CInfo *c_info_new(void);
void c_info_free(CInfo *info);

// Whether every index and name is in range, and the scopes form a tree.
bool c_info_is_sound(const CInfo *info);

// The scope of an instruction.
int c_info_scope_at(const CInfo *info, int instruction);

#define C_AT(info, table, type, index) (&g_array_index((info)->table, type, index))

static inline const char *c_name(const CInfo *info, int32_t name) {
  return info->names->data + name;
}
