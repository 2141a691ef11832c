#include "machines/bench/frame.h"

enum { FRAME_BITS = 10 };

static uint64_t time_of(const Frame *frame, double bits) {
  return frame->start + (uint64_t)(bits * frame->bit_cycles + 0.5);
}

Frame frame_idle(void) {
  return (Frame){.due = NEVER, .done = FRAME_BITS, .level = true};
}

void frame_send(Frame *frame, uint64_t cycle, double bit_cycles, uint8_t byte) {
  *frame = (Frame){cycle, NEVER, bit_cycles, .bits = byte << 1 | 1 << (FRAME_BITS - 1)};
  frame_send_bit(frame);
}

bool frame_send_bit(Frame *frame) {
  if (frame->done == FRAME_BITS) {
    *frame = frame_idle();
    return false;
  }
  frame->level = frame->bits >> frame->done++ & 1;
  frame->due = time_of(frame, frame->done);
  return true;
}

// Each bit is sampled in its middle. A byte with no stop bit is dropped.
int frame_listen(Frame *frame, uint64_t cycle, double bit_cycles, bool level) {
  bool falls = frame->level && !level;
  frame->level = level;
  if (frame->due == NEVER && falls)
    *frame = (Frame){cycle, .bit_cycles = bit_cycles};
  else if (cycle >= frame->due)
    frame->bits |= level << frame->done++;
  else
    return -1;
  bool is_over = frame->done == FRAME_BITS || frame->bits & 1;
  frame->due = is_over ? NEVER : time_of(frame, frame->done + 0.5);
  return frame->done == FRAME_BITS && level ? (uint8_t)(frame->bits >> 1) : -1;
}
