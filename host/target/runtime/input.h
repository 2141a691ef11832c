// The ring of standard input.
#pragma once

#include "calls.h"

// Moves a place in the ring on by a byte.
#define STEP(place) \
  lw w0, root, AT_INPUT_END; add place, place, 1; bne place, w0, 9f, LIKELY; \
  lw place, root, AT_INPUT_START; 9:
