// One direction of a serial line, with 8 data bits, no parity and a stop bit.
#pragma once

#include "machines/bench/cycles.h"
#include <stdbool.h>

typedef struct {
  uint64_t start, due;
  double bit_cycles;
  unsigned bits; // from the start bit at the bottom
  int done;
  bool level;
} Frame;

Frame frame_idle(void);

// The first starts a byte. Call the second when it is due; it is false once the stop bit is over.
void frame_send(Frame *frame, uint64_t cycle, double bit_cycles, uint8_t byte);
bool frame_send_bit(Frame *frame);

// Call it when the level changes, and when it is due. Returns the byte that it completes, or -1.
int frame_listen(Frame *frame, uint64_t cycle, double bit_cycles, bool level);
