// The times that a W25Q128JV needs between the edges on its pins.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  bool select, clock, in;
} FlashPins;

// What the chip is doing.
typedef struct {
  bool listens;      // to its data input
  bool sends;        // so that its end changes nothing
  bool reads_slowly; // with the command 03
} FlashActivity;

// Times are in picoseconds, and may wrap.
typedef struct {
  FlashPins pins;
  uint64_t selected, deselected, rose, fell, sampled, changed;
  uint64_t shortest_period, shortest_half; // of the clock, in this command
  uint64_t rest;                           // that the last command needs
} FlashTiming;

FlashTiming flash_timing_new(void);

// Takes the pins after any change. Gives the rule that this breaks, or NULL.
const char *flash_timing_check(FlashTiming *timing, uint64_t now, FlashPins pins,
                               FlashActivity activity);
