// Byte loops with no library: measures, copies, compares and classifies text.
#include "random.h"

enum { LINES = 60, WIDTH = 64 };

static char lines[LINES][WIDTH], copy[WIDTH];

static int length_of(const char *text) {
  int length = 0;
  while (text[length])
    length++;
  return length;
}

static int compare(const char *a, const char *b) {
  while (*a && *a == *b)
    a++, b++;
  return *a - *b;
}

static void capitalise(char *to, const char *from) {
  for (char c; (c = *from++);)
    *to++ = (char)(c >= 'a' && c <= 'z' ? c - 32 : c);
  *to = '\0';
}

static void reverse(char *text) {
  for (int i = 0, j = length_of(text) - 1; i < j; i++, j--) {
    char held = text[i];
    text[i] = text[j];
    text[j] = held;
  }
}

static int words_in(const char *text) {
  int count = 0;
  for (int is_inside = 0; *text; text++)
    if (*text == ' ' || *text == ',')
      is_inside = 0;
    else if (!is_inside)
      is_inside = 1, count++;
  return count;
}

int main(void) {
  for (int i = 0; i < LINES; i++)
    for (int j = 0, length = 30 + (int)(next() & 31); j < length; j++)
      lines[i][j] = "etaoin shrdlu ,A"[j < 20 ? j & 15 : next() & 15];
  unsigned sum = 0;
  for (int round = 0; round < 12; round++)
    for (int i = 1; i < LINES; i++) {
      capitalise(copy, lines[i]);
      reverse(copy);
      sum = sum * 3 + words_in(copy) + (compare(lines[i - 1], lines[i]) < 0) + copy[round];
    }
  return (int)(sum >> 1);
}
