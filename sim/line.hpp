// The host's end of the serial line, a cycle at a time.
#pragma once

#include <cstdint>
#include <deque>

constexpr int CYCLES_PER_BIT = CLOCK_KHZ * 1000 / BAUD;
constexpr int CYCLES_PER_BYTE = 10 * CYCLES_PER_BIT;

class Line {
public:
  void queue(const uint8_t *bytes, size_t size) { waiting.insert(waiting.end(), bytes, bytes + size); }
  size_t unsent() const { return waiting.size(); }
  bool is_empty() const { return waiting.empty() && !send_timer; }

  // A byte to hand over whole, or -1. They come at the wire's pace, or sooner if the board waits.
  int next_byte(bool is_starved) {
    constexpr int CYCLES_TO_REACH_QUEUE = 4;
    if (send_timer)
      send_timer = is_starved && send_timer < CYCLES_PER_BYTE - CYCLES_TO_REACH_QUEUE ? 0 : send_timer - 1;
    return send_timer || waiting.empty() ? -1 : start_byte();
  }

  // The level of the board's receive pin.
  int next_level() {
    if (!send_timer && !waiting.empty())
      sending = start_byte() << 1 | 1 << 9;
    return !send_timer || (sending >> (CYCLES_PER_BYTE - send_timer--) / CYCLES_PER_BIT & 1);
  }

  // Takes the level of the board's transmit pin. Returns the byte that it completes, or -1.
  int sample(int level) {
    if (!receive_timer && level)
      return -1;
    if (++receive_timer % CYCLES_PER_BIT == CYCLES_PER_BIT / 2)
      receiving = receiving >> 1 | level << 9;
    if (receive_timer < CYCLES_PER_BYTE - CYCLES_PER_BIT / 2)
      return -1;
    receive_timer = 0;
    return receiving >> 1 & 0xFF;
  }

private:
  int start_byte() {
    int byte = waiting.front();
    waiting.pop_front();
    send_timer = CYCLES_PER_BYTE;
    return byte;
  }

  std::deque<uint8_t> waiting;
  int sending = 0, send_timer = 0, receiving = 0, receive_timer = 0;
};
