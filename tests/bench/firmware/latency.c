// A handler answers each rising edge of pin 0 with a pulse on pin 1, while the program does one
// kind of work, which -DLOAD names.
#include <osecpu_board.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef LOAD
#define LOAD computing
#define EDGES 100
#endif

static volatile unsigned edges, word = 0xFEDCBA98, divisor = 3;
static volatile double real = 2.345;
static void *volatile block;

static void answer(void) {
  ose_pmod0.outputs = 2;
  ose_pmod0.outputs = 0;
  edges++;
}

void computing(void) {
  static unsigned table[64];
  for (unsigned i = 0, x = word; i < 1000; i++)
    table[x % 64] += x = x & 1 ? x * 69069 + table[i % 64] : x >> 1 ^ 0xEDB88321;
}

void dividing(void) {
  word += -1U / divisor + (unsigned)(-1ULL / word);
}

void floats(void) {
  real = 1 + (real * real + 0.5) / (real + 0.25F) / 3;
}

// Memory that is full of pointers is the slowest to sweep.
void sweeping(void) {
  enum { POINTERS = 8000 };
  static void *volatile pointers[POINTERS];
  block = malloc(16);
  if (!pointers[0])
    for (int i = 0; i < POINTERS; i++)
      pointers[i] = block;
  free(block);
}

void large_blocks(void) {
  block = malloc(20000);
  block = realloc(block, 40000);
  free(block);
}

void printing(void) {
  printf("%u and %f\n", word, real);
}

void driving(void) {
  ose_pin_write(9, word & 1);
  ose_timer_every(1, 1000000, answer);
}

int main(void) {
  ose_pmod0.drives = 2;
  ose_on_edges(OSE_PIN(0), 0, answer);
  while (edges < EDGES)
    LOAD();
}
