#include "services/call.h"

const CallKind call_kinds[] = {
    {"putString", CALL_PUT_STRING, R32, R31, R32, false},
    {"drawPoint", CALL_DRAW_POINT, R34, 0, 0, false},
    {"drawLine", CALL_DRAW_LINE, R36, 0, 0, false},
    {"rect", CALL_RECT, R36, 0, 0, false},
    {"oval", CALL_OVAL, R36, 0, 0, false},
    {"drawString", CALL_DRAW_STRING, R38, R37, R38, false},
    {"exit", CALL_EXIT, R31, 0, 0, false},
    {"sleep", CALL_SLEEP, R32, 0, 0, false},
    {"inkey", CALL_INKEY, R31, 0, 0, true},
    {"openWin", CALL_OPEN_WIN, R34, 0, 0, false},
    {"rand", CALL_RAND, R31, 0, 0, true},
    {"fileRead", CALL_FILE_READ, R31, 0, 0, true},
    {"fileWrite", CALL_FILE_WRITE, R32, R32, 0, false},
    {"write", CALL_WRITE, R32, R32, 0, false},
    {"argument", CALL_ARGUMENT, R31, 0, 0, true},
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

CallArrays call_arrays(const Call *call) {
  const CallKind *kind = call_kind(call->integers[0]);
  if (!kind)
    return (CallArrays){0};
  int32_t bytes = length_in(call, kind->bytes_length, call_most_bytes(kind));
  int32_t numbers = length_in(call, kind->numbers_length, MOST_NUMBERS);
  return bytes < 0 || numbers < 0 ? (CallArrays){0} : (CallArrays){bytes, numbers};
}
