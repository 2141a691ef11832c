// A made-up board. It takes any upload, and then says what it likes in frames that are sound.
#pragma once

#include "machines/cable/packet.h"
#include "machines/cable/port.h"

enum { SECOND = G_USEC_PER_SEC };

typedef struct Mock Mock;
struct Mock {
  Port port;
  uint32_t versions, clock_khz, sizes;
  void (*speak)(Mock *); // once the program has started
  int64_t gap;           // before it speaks again
  int64_t interrupt_time;
  void *script; // for `speak`

  GByteArray *said; // the caller makes it
  uint32_t last[3]; // words from the host, however its writes were cut
  uint32_t units;
  bool has_started;
  int64_t now, next_speech;
  volatile sig_atomic_t interrupted;
};

// One that suits the tools. The host is interrupted after a second of the board's time.
Mock sound_board(void);

void say(Mock *mock, const void *payload, uint8_t size);
