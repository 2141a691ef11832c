// What the firmware and tests/unit/test_siege.c agree on.
#pragma once

// The rogue is handed the array `gifts`, and nothing else.
enum {
  GIFT_CALLBACK,
  GIFT_VAULT,
  GIFT_ROGUE,
  GIFT_ROGUE_THREAD,
  GIFT_BLOCK,
  GIFT_TEXT,
  GIFT_FREED,
  GIFT_COUNT
};

// A word of the first data with these upper bits is a secret, as is all that is computed from it.
#define SECRET(number) (0x5EC2E700U + (number))
#define IS_SECRET(word) ((word) >> 8 == SECRET(0) >> 8)

enum { HONEST_THREADS = 3 }; // they are made first
