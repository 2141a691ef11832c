// Wide characters to and from streams, in the locale's encoding.
#include "../multibyte.h"
#include "stream.h"
#include <errno.h>

int fwide(FILE *file, int mode) {
  if (!file->orientation)
    file->orientation = file->is_used || mode < 0 ? -1 : mode > 0;
  return file->orientation;
}

bool __put_wide(FILE *file, wchar_t wide) {
  bool is_plain = file->descriptor == TO_WIDE_STRING;
  unsigned bytes = is_plain ? wide : __encode(wide);
  fwide(file, 1);
  if (!is_plain && bytes == -1U)
    return file->has_failed = file->call_has_failed = true, false;
  for (int left = is_plain ? 4 : encoded_length(bytes); left; left--, bytes >>= 8)
    __put(file, (char)bytes);
  return true;
}

wint_t fputwc(wchar_t wide, FILE *file) {
  GUARD(&file->guard);
  __put_wide(file, wide);
  return __end_output(file) ? wide : WEOF;
}

int fputws(const wchar_t *text, FILE *file) {
  GUARD(&file->guard);
  while (*text && __put_wide(file, *text))
    text++;
  return __end_output(file) ? 0 : EOF;
}

wint_t fgetwc(FILE *file) {
  GUARD(&file->guard);
  fwide(file, 1);
  mbstate_t state = {0};
  int wide = DECODE_INCOMPLETE;
  for (int byte; wide == DECODE_INCOMPLETE && (byte = __get_from_line(file)) != EOF;)
    wide = __decode(&state, byte);
  if (wide == DECODE_INVALID || !mbsinit(&state))
    errno = EILSEQ, file->has_failed = true;
  return wide < 0 ? WEOF : wide;
}

wint_t ungetwc(wint_t wide, FILE *file) {
  GUARD(&file->guard);
  fwide(file, 1);
  unsigned bytes = wide == WEOF ? -1 : __encode(wide);
  int length = encoded_length(bytes);
  if (bytes == -1U || file->unread_count + length > (int)sizeof file->unread)
    return WEOF;
  while (length--)
    if (ungetc(bytes >> 8 * length & 0xFF, file) == EOF)
      return WEOF;
  return wide;
}

wchar_t *fgetws(wchar_t *line, int size, FILE *file) {
  GUARD(&file->guard);
  int length = 0;
  wint_t wide = 0;
  while (length + 1 < size && wide != '\n' && (wide = fgetwc(file)) != WEOF)
    line[length++] = wide;
  if (size < 1 || (wide == WEOF && (!length || !file->has_ended)))
    return NULL;
  line[length] = 0;
  return line;
}

wint_t putwc(wchar_t wide, FILE *file) {
  return fputwc(wide, file);
}
wint_t putwchar(wchar_t wide) {
  return fputwc(wide, stdout);
}
wint_t getwc(FILE *file) {
  return fgetwc(file);
}
wint_t getwchar(void) {
  return fgetwc(stdin);
}
