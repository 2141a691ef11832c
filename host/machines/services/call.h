// A system call as a machine hands it over. Services never see the machine's memory: the machine
// checks P31 and P32 and fetches the arrays that call_arrays() asks for.
#pragma once

#include "machines/outcome/outcome.h"
#include "program/calls.h"

enum { CALL_REGISTERS = R38 - R30 + 1, MOST_RESULTS = 3 };

typedef int CallNumber;    // one of CALL_...
typedef int FileOperation; // one of FILE_...

typedef struct {
  const char *name;
  CallNumber number;
  int bytes_length;   // the register that holds the length of P31, or 0
  int numbers_length; // the register that holds the length of P32, or 0
} CallKind;

// Ends with an entry that has no name.
extern const CallKind call_kinds[];

// How much of P31 and P32 a call takes.
typedef struct {
  size_t bytes, numbers;
} CallArrays;

typedef struct {
  IntegerState integers[CALL_REGISTERS]; // R30 to R38; any values and tags are safe
  const uint8_t *bytes;                  // from P31: text, or the contents of a file
  const int32_t *numbers;                // from P32
  CallArrays fetched;
  const Program *program;
  int place; // the instruction that R33 stands for, if it is a place; any number is safe
} Call;

typedef struct {
  int result_count;              // so many registers from R30 up change, and get the tag 32
  int32_t results[MOST_RESULTS]; // R30 to R32
  GBytes *file;                  // a new array, or the bytes of a read; the machine releases it
  int64_t microseconds;          // that the call has waited, or stands for
  bool is_unfinished;            // see services_try()
  Trap refusal;                  // set by a machine whose program may catch one
} Reply;

// The call that R30 selects, or NULL if R30 is unknown or has too few valid bits.
const CallKind *call_kind(IntegerState r30);

// The call of that name, or NULL.
const CallKind *call_named(const char *name);

// What the machine must fetch, judged from the integers. It is nothing if a length is undefined,
// negative or over its limit; services then refuse the call.
CallArrays call_arrays(const Call *call);

// How many bytes a read may put at P31, which the machine must check first. It is 0 for any other
// call, and for one that services will refuse.
int32_t call_room(const Call *call);

// The limit on the length of P31.
static inline int32_t call_most_bytes(const CallKind *kind) {
  return kind->number == CALL_FILE_WRITE || kind->number == CALL_FILE ? LARGEST_FILE : LONGEST_TEXT;
}
