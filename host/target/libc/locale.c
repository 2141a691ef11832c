// The "C" locale, which is the only one. Its characters are bytes.
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

char *setlocale(int category, const char *name) {
  (void)category;
  return !name || !*name || !strcmp(name, "C") ? "C" : NULL;
}

int mbtowc(wchar_t *wide, const char *text, size_t size) {
  if (!text || !size)
    return text ? -1 : 0;
  if (wide)
    *wide = (unsigned char)*text;
  return *text != '\0';
}

int mblen(const char *text, size_t size) {
  return mbtowc(NULL, text, size);
}

int wctomb(char *text, wchar_t wide) {
  if (!text)
    return 0;
  if (wide >> 8) {
    errno = EILSEQ;
    return -1;
  }
  *text = (char)wide;
  return 1;
}

size_t mbstowcs(wchar_t *wide, const char *text, size_t most) {
  size_t length = 0;
  while ((!wide || length < most) && mbtowc(wide ? wide + length : NULL, text + length, 1))
    length++;
  return length;
}

size_t wcstombs(char *text, const wchar_t *wide, size_t most) {
  size_t length = 0;
  for (char unused; !text || length < most; length++) {
    if (wctomb(text ? text + length : &unused, wide[length]) < 0)
      return -1;
    if (!wide[length])
      break;
  }
  return length;
}
