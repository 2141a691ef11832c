#include "machines/bench/flash_timing.h"

#include <stddef.h>

// In picoseconds, with the names in the data sheet's table of AC characteristics
enum {
  PERIOD = 7500,            // FR, 133 MHz
  SLOW_PERIOD = 20000,      // fR, 50 MHz
  HALF_PERCENT = 45,        // tCLH and tCLL
  AROUND_SELECT = 3000,     // tSLCH, tCHSL and tCHSH
  REST_AFTER_READ = 10000,  // tSHSL1
  REST_AFTER_WRITE = 50000, // tSHSL2
  SET_UP = 1000,            // tDVCH
  HOLD = 2000,              // tCHDX
};

FlashTiming flash_timing_new(void) {
  const uint64_t long_ago = -(uint64_t)REST_AFTER_WRITE;
  return (FlashTiming){.selected = long_ago,
                       .deselected = long_ago,
                       .rose = long_ago,
                       .fell = long_ago,
                       .sampled = long_ago,
                       .changed = long_ago};
}

static void shorten(uint64_t *shortest, uint64_t time) {
  if (time < *shortest)
    *shortest = time;
}

static void note_edges(FlashTiming *t, uint64_t now, FlashPins pins, FlashActivity activity) {
  if (pins.clock && !t->pins.clock) {
    shorten(&t->shortest_period, now - t->rose);
    shorten(&t->shortest_half, now - t->fell);
    t->rose = now;
    t->sampled = pins.select && activity.listens ? now : t->sampled;
  } else if (!pins.clock && t->pins.clock) {
    shorten(&t->shortest_half, now - t->rose);
    t->fell = now;
  }
  if (pins.in != t->pins.in)
    t->changed = now;
  if (pins.select && !t->pins.select) {
    t->selected = now;
    t->shortest_period = t->shortest_half = UINT64_MAX;
  } else if (!pins.select && t->pins.select) {
    t->deselected = now;
    t->rest = activity.sends ? REST_AFTER_READ : REST_AFTER_WRITE;
  }
  t->pins = pins;
}

// Whichever of the two came first.
static bool are_within(uint64_t a, uint64_t b, uint64_t distance) {
  return a - b < distance || b - a < distance;
}

const char *flash_timing_check(FlashTiming *t, uint64_t now, FlashPins pins,
                               FlashActivity activity) {
  bool ends = t->pins.select && !pins.select;
  note_edges(t, now, pins, activity);
  if (ends && !activity.sends && now - t->rose < AROUND_SELECT)
    return "it was deselected as the clock rose";
  if (!pins.select)
    return NULL;
  if (t->selected - t->deselected < t->rest)
    return "it was not deselected for long enough before";
  if (are_within(t->rose, t->selected, AROUND_SELECT))
    return "it was selected as the clock rose";
  uint64_t period = activity.reads_slowly ? SLOW_PERIOD : PERIOD;
  if (t->shortest_period < period || t->shortest_half < period * HALF_PERCENT / 100)
    return "the clock was too quick";
  if (now == t->sampled ? now - t->changed < SET_UP : now == t->changed && now - t->sampled < HOLD)
    return "its data changed as the clock rose";
  return NULL;
}
