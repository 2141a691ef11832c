// Between multibyte and wide characters.
#include "multibyte.h"
#include "parts.h"
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>

enum { HIGH_SURROGATES = 0xD800, LOW_SURROGATES = 0xDC00, LAST_SURROGATE = 0xDFFF };
enum { PLANE = 0x10000, LAST_CHARACTER = 0x10FFFF };

static const size_t invalid = -1, incomplete = -2, from_state = -3;

static int refuse(void) {
  errno = EILSEQ;
  return DECODE_INVALID;
}

// Whether the bytes so far can still become a character, in its shortest form.
static bool is_possible(const mbstate_t *state) {
  unsigned shift = 6 * state->__left, low = state->__bits << shift, high = low + (1 << shift) - 1;
  unsigned least = state->__length == 2 ? 0x80 : state->__length == 3 ? 0x800 : PLANE;
  return high >= least && low <= LAST_CHARACTER && (low < HIGH_SURROGATES || high > LAST_SURROGATE);
}

int __decode(mbstate_t *state, unsigned char byte) {
  if (!__is_utf8 || (byte < 0x80 && !state->__left))
    return byte;
  bool fits = state->__left ? byte >> 6 == 2 : byte >= 0xC0 && byte < 0xF8;
  if (!state->__left) {
    state->__left = state->__length = 2 + (byte >= 0xE0) + (byte >= 0xF0);
    state->__bits = byte & 0x7F >> state->__length;
  } else {
    state->__bits = state->__bits << 6 | (byte & 0x3F);
  }
  state->__left--;
  int wide = !fits || !is_possible(state) ? refuse()
             : state->__left              ? DECODE_INCOMPLETE
                                          : (int)state->__bits;
  if (wide != DECODE_INCOMPLETE)
    *state = (mbstate_t){0};
  return wide;
}

int __encode(wchar_t wide) {
  unsigned rest = wide, bytes = 0, mark = 0xC0;
  if (rest < (__is_utf8 ? 0x80 : 0x100))
    return wide;
  if (!__is_utf8 || rest > LAST_CHARACTER || (rest >= HIGH_SURROGATES && rest <= LAST_SURROGATE))
    return refuse();
  for (unsigned most = 0x1F;; most >>= 1, mark = 0x80 | mark >> 1) {
    bytes = (bytes | 0x80 | (rest & 0x3F)) << 8;
    if ((rest >>= 6) <= most)
      return (int)(bytes | mark | rest);
  }
}

size_t __longest_character(void) {
  return __is_utf8 ? MB_LEN_MAX : 1;
}

int mbsinit(const mbstate_t *state) {
  return !state || !(state->__left | state->__bits);
}

wint_t btowc(int c) {
  return c == EOF || (__is_utf8 && c & 0x80) ? WEOF : (unsigned char)c;
}
int wctob(wint_t wide) {
  return (unsigned)wide < (__is_utf8 ? 0x80 : 0x100) ? wide : EOF;
}

size_t mbrtowc(wchar_t *wide, const char *text, size_t size, mbstate_t *state) {
  static _Thread_local mbstate_t own;
  if (!text)
    wide = NULL, text = "", size = 1;
  for (size_t length = 0; length < size;) {
    int c = __decode(state ? state : &own, text[length++]);
    if (c >= 0 && wide)
      *wide = c;
    if (c != DECODE_INCOMPLETE)
      return c < 0 ? invalid : c ? length : 0;
  }
  return incomplete;
}

// Neither encoding has a state between characters.
size_t wcrtomb(char *text, wchar_t wide, mbstate_t *state) {
  (void)state;
  unsigned bytes = text ? __encode(wide) : 0;
  if (bytes == -1U)
    return invalid;
  int length = encoded_length(bytes);
  for (int i = 0; text && i < length; i++)
    text[i] = (char)(bytes >> 8 * i);
  return length;
}

size_t mbrlen(const char *text, size_t size, mbstate_t *state) {
  static _Thread_local mbstate_t own;
  return mbrtowc(NULL, text, size, state ? state : &own);
}

int mbtowc(wchar_t *wide, const char *text, size_t size) {
  size_t length = mbrtowc(wide, text, size, &(mbstate_t){0});
  return length == incomplete ? refuse() : (int)length;
}
int mblen(const char *text, size_t size) {
  return mbtowc(NULL, text, size);
}
int wctomb(char *text, wchar_t wide) {
  return text ? (int)wcrtomb(text, wide, NULL) : 0;
}

// Without `wide` it only counts, and changes nothing.
size_t mbsrtowcs(wchar_t *wide, const char **text, size_t most, mbstate_t *given) {
  mbstate_t state = given ? *given : (mbstate_t){0};
  const char *at = *text;
  size_t count = 0;
  for (size_t length; !wide || count < most; count++, at += length) {
    length = mbrtowc(wide ? wide + count : NULL, at, MB_LEN_MAX, &state);
    if (!length || length == invalid) {
      count = length ? invalid : count;
      at = length ? at : NULL;
      break;
    }
  }
  if (wide)
    *text = at;
  if (wide && given)
    *given = state;
  return count;
}

size_t wcsrtombs(char *text, const wchar_t **wide, size_t most, mbstate_t *state) {
  const wchar_t *at = *wide;
  size_t count = 0;
  while (at && (!text || count < most)) {
    int bytes = __encode(*at);
    if (bytes == -1)
      count = invalid;
    if (bytes == -1 || (text && (size_t)encoded_length(bytes) > most - count))
      break;
    if (text)
      wcrtomb(text + count, *at, state);
    count += bytes ? encoded_length(bytes) : 0;
    at = bytes ? at + 1 : NULL;
  }
  if (text)
    *wide = at;
  return count;
}

size_t mbstowcs(wchar_t *wide, const char *text, size_t most) {
  return mbsrtowcs(wide, &text, most, NULL);
}
size_t wcstombs(char *text, const wchar_t *wide, size_t most) {
  return wcsrtombs(text, &wide, most, NULL);
}

size_t mbrtoc32(char32_t *unit, const char *text, size_t size, mbstate_t *state) {
  static _Thread_local mbstate_t own;
  return mbrtowc((wchar_t *)unit, text, size, state ? state : &own);
}
size_t c32rtomb(char *text, char32_t unit, mbstate_t *state) {
  return wcrtomb(text, (wchar_t)unit, state);
}

// In these two, a state with bits but no bytes left holds half of a pair.
size_t mbrtoc16(char16_t *unit, const char *text, size_t size, mbstate_t *state) {
  static _Thread_local mbstate_t own;
  state = state ? state : &own;
  wchar_t wide = state->__left ? 0 : (wchar_t)state->__bits;
  size_t length = wide ? from_state : mbrtowc(&wide, text, size, state);
  if (length == invalid || length == incomplete)
    return length;
  state->__bits = wide >= PLANE ? LOW_SURROGATES | (wide & 0x3FF) : 0;
  if (unit && text)
    *unit = wide >= PLANE ? HIGH_SURROGATES | (wide - PLANE) >> 10 : wide;
  return length;
}

size_t c16rtomb(char *text, char16_t unit, mbstate_t *state) {
  static _Thread_local mbstate_t own;
  state = state ? state : &own;
  unsigned high = state->__bits, kind = text ? unit & ~0x3FF : 0;
  state->__bits = !high && kind == HIGH_SURROGATES ? unit : 0;
  if (state->__bits)
    return 0;
  if (high && text && kind != LOW_SURROGATES)
    return refuse();
  return wcrtomb(text, high ? (wchar_t)(PLANE + ((high & 0x3FF) << 10 | (unit & 0x3FF))) : unit,
                 state);
}
