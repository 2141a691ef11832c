// The host's end of the serial line, a cycle at a time.
#pragma once

#include "encoding.h"
#include <cstddef>
#include <cstdint>
#include <deque>

constexpr int CYCLES_PER_BIT = CLOCK_KHZ * 1000 / BAUD;
constexpr int CYCLES_PER_BYTE = 10 * CYCLES_PER_BIT;
constexpr size_t QUEUE_BYTES = 511; // of osecpu_receiver

class Line {
public:
  void queue(const uint8_t *bytes, size_t size) {
    waiting.insert(waiting.end(), bytes, bytes + size);
  }
  size_t unsent() const {
    return waiting.size();
  }
  bool is_empty() const {
    return waiting.empty() && !send_timer && !sending && !bits_to_come;
  }

  // A byte to hand over whole, or -1. They come at the wire's pace, or sooner if the board waits.
  // So do the first, for which its queue has room.
  int next_byte(bool is_starved) {
    constexpr int CYCLES_TO_REACH_QUEUE = 4;
    if (send_timer) {
      bool is_due = (is_starved || taken < QUEUE_BYTES) &&
                    send_timer < CYCLES_PER_BYTE - CYCLES_TO_REACH_QUEUE;
      send_timer = is_due ? 0 : send_timer - 1;
    }
    if (send_timer || waiting.empty())
      return -1;
    send_timer = CYCLES_PER_BYTE;
    return take();
  }

  void tune(double skew, int baud) {
    bit_time = static_cast<int>(CYCLES_PER_BIT * CYCLE * skew * BAUD / baud);
  }

  // The level of the board's receive pin.
  int next_level() {
    if (!sending && waiting.empty())
      return 1;
    if (!sending)
      sending = take() << 1 | 1 << 9;
    int level = sending & 1;
    if ((send_phase += CYCLE) >= bit_time) {
      send_phase -= bit_time;
      sending >>= 1;
    }
    return level;
  }

  // Takes the level of the board's transmit pin. Returns the byte that it completes, or -1.
  int sample(int level) {
    if (!bits_to_come && level)
      return -1;
    if (!bits_to_come) {
      bits_to_come = 10;
      receive_phase = bit_time / 2;
    }
    if ((receive_phase += CYCLE) < bit_time)
      return -1;
    receive_phase %= bit_time;
    receiving = receiving >> 1 | level << 9;
    return --bits_to_come || !level ? -1 : receiving >> 1 & 0xFF;
  }

private:
  int take() {
    int byte = waiting.front();
    waiting.pop_front();
    taken++;
    return byte;
  }

  static constexpr int CYCLE = 1 << 12; // the unit of bit_time and the phases

  std::deque<uint8_t> waiting;
  size_t taken = 0;
  int send_timer = 0;
  int bit_time = CYCLES_PER_BIT * CYCLE;
  int sending = 0, send_phase = 0, receiving = 0, receive_phase = 0, bits_to_come = 0;
};
