// Calls through pointers: the library's qsort and bsearch on records.
#include "random.h"
#include <stdlib.h>

typedef struct {
  short key, tie;
  int load;
} Record;

static Record records[1500];

static int by_key(const void *a, const void *b) {
  const Record *first = a, *second = b;
  return first->key != second->key ? first->key - second->key : first->tie - second->tie;
}

int main(void) {
  enum { COUNT = sizeof records / sizeof *records };
  for (int i = 0; i < COUNT; i++)
    records[i] = (Record){(short)(next() & 0xFFF), (short)i, i};
  qsort(records, COUNT, sizeof *records, by_key);
  unsigned sum = 0;
  for (int i = 0; i < COUNT; i += 2)
    sum = sum * 5 + ((Record *)bsearch(&records[i], records, COUNT, sizeof *records, by_key))->load;
  return (int)(sum >> 1);
}
