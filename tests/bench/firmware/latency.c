// A handler answers each rising edge of pin 0 with a pulse on pin 1, while the program does one
// kind of work, which -DLOAD names.
#include <osecpu.h>
#include <osecpu_board.h>
#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

#ifndef LOAD
#define LOAD computing
#define EDGES 100
#endif

// Those that are not chosen leave nothing in the program.
#define LOAD_FUNCTION __attribute__((unused)) static void

static volatile unsigned edges, word = 0xFEDCBA98, divisor = 3;
static volatile double real = 2.345;
static void *volatile block;
void *volatile local;

static void answer(void) {
  ose_pmod0.outputs = 2;
  ose_pmod0.outputs = 0;
#ifdef WITH_LOCAL
  local = __builtin_alloca(4);
#endif
  edges++;
}

LOAD_FUNCTION computing(void) {
  static unsigned table[64];
  for (unsigned i = 0, x = word; i < 1000; i++) {
    x = x & 1 ? x * 69069 + table[i % 64] : x >> 1 ^ 0xEDB88321;
    table[x % 64] += x;
  }
}

LOAD_FUNCTION dividing(void) {
  word += -1U / divisor + (unsigned)(-1ULL / word);
}

LOAD_FUNCTION floats(void) {
  real = 1 + (real * real + 0.5) / (real + 0.25F) / 3;
}

// Memory that is full of pointers is the slowest to sweep. Its end takes longer for each register
// that the program names, and printing a float names nearly all.
LOAD_FUNCTION sweeping(void) {
  enum { POINTERS = 8000 };
  static void *volatile pointers[POINTERS];
  block = malloc(16);
  if (!pointers[0]) {
    for (int i = 0; i < POINTERS; i++)
      pointers[i] = block;
    while ((local = malloc(1))) // with few descriptors left, one sweep follows another
      ;
  }
  free(block);
  if (!divisor)
    printf("%f", real * real);
}

LOAD_FUNCTION large_blocks(void) {
  void *smaller = block = malloc(20000);
  block = realloc(smaller, 40000);
  free(block);
}

LOAD_FUNCTION printing(void) {
  printf("%u and %f\n", word, real);
}

LOAD_FUNCTION driving(void) {
  ose_pin_write(9, word & 1);
  ose_timer_every(1, 1000000, answer);
}

void empty(void); // in the compartment "other"

static void call_empty(void *unused) {
  empty();
  block = *(void **)unused; // traps
}

static int restart(void *unused) {
  for (;; thrd_yield()) {
    ose_try(call_empty, unused, NULL);
    ose_restart("other");
  }
}

LOAD_FUNCTION switching(void) {
  static thrd_t thread;
  if (!thread)
    thrd_create(&thread, restart, NULL);
  thrd_yield();
}

int main(void) {
  ose_pmod0.drives = 2;
  ose_on_edges(OSE_PIN(0), 0, answer);
  while (edges < EDGES)
    LOAD();
}
