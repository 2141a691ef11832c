// Integers from text.
#include "reader.h"
#include "runtime.h"
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

INLINED static uint64_t read_integer(Reader *reader, int base, uint64_t most, bool is_signed) {
  bool is_negative = __read_sign(reader), overflows = false;
  if (UNLIKELY(!base || base == 16) && __read_zero(reader))
    base = __accept(reader, 'x') ? 16 : base ? base : 8;
  base = base ? base : 10;
  uint64_t value = 0;
  Digits digits;
  do {
    digits = __read_digits(reader, base);
    if (!__for_size && LIKELY(!value)) {
      value = digits.value;
      continue;
    }
    uint64_t low = (value & UINT32_MAX) * digits.scale + digits.value,
             high = (value >> 32) * digits.scale + (low >> 32);
    overflows |= high >> 32;
    value = high << 32 | (low & UINT32_MAX);
  } while (UNLIKELY(digits.scale >= FULL_SCALE));
  if (UNLIKELY(overflows || value >> 31)) {
    most += is_signed && is_negative;
    if (overflows || value > most) {
      errno = ERANGE;
      value = most;
      is_negative &= is_signed;
    }
  }
  return (value ^ -(uint64_t)is_negative) + is_negative;
}

uint64_t __read_integer(Reader *reader, int base, uint64_t most, bool is_signed) {
  return read_integer(reader, base, most, is_signed);
}

// `end` leads to a pointer of the same type as `text`.
static uint64_t parse(const void *text, bool is_wide, void *end, int base, uint64_t most,
                      bool is_signed) {
  Reader reader = {.text = text, .is_wide = is_wide};
  uint64_t value = 0;
  __skip_spaces(&reader);
  if (UNLIKELY(base == 1 || (unsigned)base > 36))
    errno = EINVAL;
  else // a copy of its own has the reader in registers
    value = __for_size ? __read_integer(&reader, base, most, is_signed)
                       : read_integer(&reader, base, most, is_signed);
  if (end)
    *(const char **)end = (const char *)text + reader.matched * (is_wide ? sizeof(wchar_t) : 1);
  return value;
}

#define PARSERS(Type, narrow, wide, most, is_signed)                                               \
  Type narrow(const char *text, char **end, int base) {                                            \
    return parse(text, false, (void *)end, base, most, is_signed);                                 \
  }                                                                                                \
  Type wide(const wchar_t *text, wchar_t **end, int base) {                                        \
    __has_wide_text = true;                                                                        \
    return parse(text, true, (void *)end, base, most, is_signed);                                  \
  }

PARSERS(long, strtol, wcstol, LONG_MAX, true)
PARSERS(long long, strtoll, wcstoll, LLONG_MAX, true)
PARSERS(intmax_t, strtoimax, wcstoimax, INTMAX_MAX, true)
PARSERS(unsigned long, strtoul, wcstoul, ULONG_MAX, false)
PARSERS(unsigned long long, strtoull, wcstoull, ULLONG_MAX, false)
PARSERS(uintmax_t, strtoumax, wcstoumax, UINTMAX_MAX, false)

int atoi(const char *text) {
  return strtol(text, NULL, 10);
}
long atol(const char *text) {
  return strtol(text, NULL, 10);
}
long long atoll(const char *text) {
  return strtoll(text, NULL, 10);
}
