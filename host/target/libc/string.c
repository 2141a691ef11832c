// An object may end at any byte, and a load beyond it traps. So strings are read by bytes.
#include "bits.h"
#include "parts.h"
#include "runtime.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

INLINED void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
INLINED void *memmove(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}
INLINED void *memset(void *to, int byte, size_t size) {
  return __builtin_memset(to, byte, size);
}

void *memchr(const void *bytes, int byte, size_t size) {
  const unsigned char *at = bytes;
  NOT_UNROLLED
  for (size_t i = 0; i != size;)
    if (UNLIKELY(at[i++] == (unsigned char)byte))
      return (void *)(at + i - 1);
  return NULL;
}

// Words only find where the difference is.
int memcmp(const void *first, const void *second, size_t size) {
  const unsigned char *a = first, *b = second;
  if (size >= 8 && !(((uintptr_t)a | (uintptr_t)b) & 3)) {
    const Word *x = first, *y = second;
    NOT_UNROLLED
    for (size_t pairs = size / 8; pairs && LIKELY(x[0] == y[0]) && LIKELY(x[1] == y[1]); pairs--)
      x += 2, y += 2;
    size -= (const unsigned char *)x - a;
    a = (const void *)x, b = (const void *)y;
  }
  NOT_UNROLLED
  for (size_t i = 0; i != size; i++) {
    int x = a[i], y = b[i];
    if (UNLIKELY(x != y))
      return x - y;
  }
  return 0;
}

size_t strlen(const char *text) {
  const char *end = text;
  while (*end)
    end++;
  return end - text;
}

size_t strnlen(const char *text, size_t most) {
  NOT_UNROLLED
  for (size_t length = 0; length != most;)
    if (UNLIKELY(!text[length++]))
      return length - 1;
  return most;
}

char *strcpy(char *to, const char *from) {
  stpcpy(to, from);
  return to;
}

char *strncpy(char *to, const char *from, size_t size) {
  size_t length = strnlen(from, size);
  memcpy(to, from, length);
  memset(to + length, 0, size - length);
  return to;
}

char *strcat(char *to, const char *from) {
  strcpy(to + strlen(to), from);
  return to;
}

char *strncat(char *to, const char *from, size_t most) {
  size_t length = strnlen(from, most);
  ((char *)memcpy(to + strlen(to), from, length))[length] = '\0';
  return to;
}

int strcmp(const char *first, const char *second) {
  const unsigned char *a = (const void *)first, *b = (const void *)second;
  int x = *a, y = *b;
  while (x && x == y) {
    x = *++a, y = *++b;
    if (__for_size)
      continue;
    if (UNLIKELY(!x) || UNLIKELY(x != y))
      break;
    x = *++a, y = *++b;
  }
  return x - y;
}

int strncmp(const char *first, const char *second, size_t most) {
  const unsigned char *a = (const void *)first, *b = (const void *)second;
  for (; most; most--) {
    int x = *a++, y = *b++;
    if (UNLIKELY(x != y))
      return x - y;
    BARRIER(); // or the two tests would become one that is slower
    if (UNLIKELY(!x))
      break;
  }
  return 0;
}

int strncasecmp(const char *first, const char *second, size_t most) {
  const unsigned char *a = (const void *)first, *b = (const void *)second;
  for (int x = 1, y; LIKELY(x) && LIKELY(most--);)
    if (x = *a++, y = *b++, UNLIKELY(x != y) && tolower(x) != tolower(y))
      return tolower(x) - tolower(y);
  return 0;
}

int strcasecmp(const char *a, const char *b) {
  return strncasecmp(a, b, -1);
}
int strcoll(const char *a, const char *b) {
  return strcmp(a, b);
}

size_t strxfrm(char *to, const char *from, size_t size) {
  if (strlen(from) < size)
    strcpy(to, from);
  return strlen(from);
}

char *strchr(const char *text, int c) {
  for (const unsigned char *at = (const void *)text;; at++) {
    if (*at == (unsigned char)c)
      return (char *)at;
    if (!*at)
      return NULL;
  }
}

char *strrchr(const char *text, int c) {
  const char *last = NULL;
  do
    last = *text == (char)c ? text : last;
  while (*text++);
  return (char *)last;
}

char *strstr(const char *text, const char *part) {
  if (!*part)
    return (char *)text;
  for (; (text = strchr(text, *part)); text++)
    for (size_t i = 1; !part[i] || part[i] == text[i]; i++)
      if (!part[i])
        return (char *)text;
  return NULL;
}

// A run of more than a few characters repays a table, with a bit for each.
size_t strspn(const char *text, const char *set) {
  enum { SHORT_RUN = 6 };
  size_t length = 0;
  NOT_UNROLLED
  for (; __for_size || length < SHORT_RUN; length++)
    if (LIKELY(!text[length] || !strchr(set, text[length])))
      return length;
  uint32_t members[256 / 32] = {0};
  for (unsigned char c; (c = *set++);)
    members[c / 32] |= 1U << c % 32;
  for (unsigned char c; c = text[length], members[c / 32] >> c % 32 & 1;)
    length++;
  return length;
}

// The low five bits of a character nearly always show that it is not in the set.
size_t strcspn(const char *text, const char *set) {
  const char *end = text;
  if (!__for_size && *set && !set[1]) {
    for (char c; c = *end++, LIKELY(c != *set) && LIKELY(c);)
      ;
    return end - 1 - text;
  }
  uint32_t suspects = __for_size ? UINT32_MAX : 1;
  for (const char *at = set; !__for_size && *at; at++)
    suspects |= 1U << (*at & 31);
  for (unsigned char c; c = *end++, LIKELY(!(suspects >> (c & 31) & 1)) || !strchr(set, c);)
    ;
  return end - 1 - text;
}

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

char *strtok_r(char *text, const char *separators, char **rest) {
  if (!(text = text ? text : *rest))
    return NULL;
  text += strspn(text, separators);
  *rest = text + strcspn(text, separators);
  if (**rest)
    *(*rest)++ = '\0';
  return *text ? text : NULL;
}

char *strtok(char *text, const char *separators) {
  static _Thread_local char *rest;
  return strtok_r(text, separators, &rest);
}

char *strsep(char **rest, const char *separators) {
  char *text = *rest;
  if (text && (*rest = strpbrk(text, separators)))
    *(*rest)++ = '\0';
  return text;
}

char *stpcpy(char *to, const char *from) {
  while ((*to = *from++) && (__for_size || (*++to = *from++)))
    to++;
  return to;
}

char *strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = calloc(length + 1, 1);
  return copy ? memcpy(copy, text, length) : NULL;
}

char *strdup(const char *text) {
  return strndup(text, -1);
}
