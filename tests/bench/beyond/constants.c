// Prints the cycles of a hundred reads of a constant in the flash, in several patterns.
#include <osecpu.h>
#include <stdio.h>

enum { READS = 2048 };

const unsigned char table[200000] = {1};
static volatile unsigned char sink, none;

__attribute__((noinline)) static unsigned read_by(int step) {
  unsigned start = ose_cycles();
  for (int i = 0, at = 0; i < READS + none; i++, at += step)
    sink = table[at];
  return 100 * ((unsigned)ose_cycles() - start) / READS;
}

static unsigned read_by_two_words(void) {
  unsigned start = ose_cycles();
  for (int i = 0; i < READS / 2; i++)
    sink = table[none], sink = table[none + 1];
  return 100 * ((unsigned)ose_cycles() - start) / READS;
}

int main(void) {
  unsigned same = read_by(none), two = read_by_two_words(), in_turn = read_by(none + 1);
  fprintf(stderr, "%u %u %u %u", same, two, in_turn, read_by(none + 96 + 1));
}
