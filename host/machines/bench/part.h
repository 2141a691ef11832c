// Something that is wired to the PMOD pins. In a set of pins, pmod1 is bits 8 to 15.
#pragma once

#include "machines/bench/cycles.h"
#include <stdbool.h>

enum { PIN_COUNT = 16 };

struct _GError; // NOLINT(bugprone-reserved-identifier): GLib's name, for C++ that lacks its headers

typedef struct Part Part;
struct Part {
  uint16_t pins, pulls_up;

  // Called as the first program starts, when one of its pins changes, and when it is due.
  void (*react)(Part *part, uint64_t cycle, uint16_t levels);

  // Either may be NULL. The first comes before any other call, and says when the power will fail.
  void (*start)(Part *part, uint64_t cycle, uint64_t off_at);
  bool (*finish)(Part *part, struct _GError **error); // the panel then gives the part to g_free()

  // What it answers. `due` is NEVER when it is called.
  uint16_t drives, levels;
  uint64_t due;

  uint16_t seen;
  Part *next;
};

static inline void part_drive(Part *part, uint16_t pins, bool is_high) {
  part->drives |= pins;
  part->levels = is_high ? part->levels | pins : part->levels & ~pins;
}

static inline void part_release(Part *part, uint16_t pins) {
  part->drives &= ~pins;
}
