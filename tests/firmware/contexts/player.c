// It is compiled once for each compartment, with PLAY and OTHER defined.
#include "game.h"
#include <osecpu.h>
#include <stdlib.h>

#ifdef PLAY
#define IS_MAIN 0
#else
#define IS_MAIN 1
#define PLAY play_main
#define OTHER "left"
#endif

enum { BLOCKS = 6, DEEPEST = 4 };

static char *blocks[BLOCKS], *kept, global[12] = "initial";
static size_t sizes[BLOCKS];
static _Thread_local int visits = 100;

typedef struct {
  char *given;
  size_t size;
  int depth;
} Hand;

// NOLINTNEXTLINE(misc-no-recursion)
static int recurse(volatile int depth) {
  return recurse(depth + 1) + depth;
}

static void call(void *context) {
  static Player *const players[] = {play_main, play_left, play_right};
  const Hand *hand = context;
  Player *next = players[roll(3)];
  char local[20] = "local";
  size_t block = roll(BLOCKS), start = roll(4), size = 1 + roll(8);
  int depth = hand->depth + 1;
  switch (roll(6)) {
  case 0: note("got", next(hand->given, hand->size, depth)); break;
  case 1: note("got", next(local, sizeof local, depth)); break;
  case 2: note("got", next(global, sizeof global, depth)); break;
  case 3: note("got", next(blocks[block], sizes[block] + 1, depth)); break;
  case 4: note("got", next(ose_lend(hand->given + start, size), size, depth)); break;
  default: note("got", next(ose_lend_read_only(global + start, size), size, depth));
  }
}

static void try_call(Hand *hand) {
  struct ose_fault fault;
  if (!ose_try(call, hand, &fault))
    return;
  int places = 0;
  while (places < OSE_FAULT_PLACES && fault.places[places])
    places++;
  note(fault.trap, places);
  note(fault.compartment, visits);
}

static void go_wrong(const Hand *hand) {
  switch (roll(6)) {
  case 0: note("quotient", 100 / (int)roll(2)); break;
  case 1: free(hand->given); break;
  case 2: note("kept", *kept); break;
  case 3: note("beyond", hand->given[hand->size]); break;
  case 4: note("before", hand->given[-1]); break;
  default: note("deep", IS_MAIN ? 0 : recurse(0));
  }
}

static void move(Hand *hand) {
  size_t block = roll(BLOCKS);
  struct ose_usage usage;
  switch (roll(16)) {
  case 0:
  case 1:
    kept = blocks[block];
    blocks[block] = NULL;
    free(kept);
    blocks[block] = calloc(1, sizes[block] = 1 + roll(120));
    break;
  case 2: kept = IS_MAIN ? global : malloc(1 + roll(40)); break;
  case 3: kept = hand->given; break;
  case 4: note("read", hand->given[roll(hand->size)]); break;
  case 5: hand->given[roll(hand->size)] = (char)roll(100); break;
  case 6:
    ose_usage(NULL, &usage);
    note("usage", (int)(usage.bytes * 100 + usage.objects));
    break;
  case 7: note("restart", roll(2) ? 1 : ose_restart(OTHER)); break;
  case 8:
  case 9: go_wrong(hand); break;
  default:
    if (hand->depth < DEEPEST)
      roll(3) ? try_call(hand) : call(hand);
  }
}

int PLAY(char *given, size_t size, int depth) {
  Hand hand = {given, size, depth};
  for (unsigned moves = 1 + roll(4); moves; moves--)
    move(&hand);
  return ++visits + global[1];
}
