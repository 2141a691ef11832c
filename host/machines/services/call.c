#include "machines/services/call.h"

const CallKind call_kinds[] = {
    {"putString", CALL_PUT_STRING, R31, R32},
    {"drawPoint", CALL_DRAW_POINT, 0, 0},
    {"drawLine", CALL_DRAW_LINE, 0, 0},
    {"rect", CALL_RECT, 0, 0},
    {"oval", CALL_OVAL, 0, 0},
    {"drawString", CALL_DRAW_STRING, R37, R38},
    {"exit", CALL_EXIT, 0, 0},
    {"sleep", CALL_SLEEP, 0, 0},
    {"inkey", CALL_INKEY, 0, 0},
    {"openWin", CALL_OPEN_WIN, 0, 0},
    {"rand", CALL_RAND, 0, 0},
    {"fileRead", CALL_FILE_READ, 0, 0},
    {"fileWrite", CALL_FILE_WRITE, R32, 0},
    {"write", CALL_WRITE, R32, 0},
    {"argument", CALL_ARGUMENT, 0, 0},
    {"file", CALL_FILE, R32, 0},
    {"read", CALL_READ, 0, 0},
    {"storage", CALL_STORAGE, 0, 0},
    {"restart", CALL_RESTART, 0, 0},
    {0},
};

const CallKind *call_kind(IntegerState r30) {
  for (const CallKind *kind = call_kinds; kind->name && r30.bit >= 16; kind++)
    if (kind->number == (uint16_t)r30.value)
      return kind;
  return NULL;
}

const CallKind *call_named(const char *name) {
  for (const CallKind *kind = call_kinds; kind->name; kind++)
    if (g_str_equal(kind->name, name))
      return kind;
  return NULL;
}

// The length in a register, or -1 if it is unusable.
static int32_t length_in(const Call *call, int number, int32_t limit) {
  if (!number)
    return 0;
  IntegerState length = call->integers[number - R30];
  return length.bit >= 32 && length.value <= limit ? length.value : -1;
}

int32_t call_room(const Call *call) {
  const CallKind *kind = call_kind(call->integers[0]);
  return kind && kind->number == CALL_READ ? MAX(length_in(call, R32, LONGEST_READ), 0) : 0;
}

CallArrays call_arrays(const Call *call) {
  const CallKind *kind = call_kind(call->integers[0]);
  if (!kind)
    return (CallArrays){0};
  int32_t bytes = length_in(call, kind->bytes_length, call_most_bytes(kind));
  int32_t numbers = length_in(call, kind->numbers_length, MOST_NUMBERS);
  return bytes < 0 || numbers < 0 ? (CallArrays){0} : (CallArrays){bytes, numbers};
}
