// Products, shifts and divisions of at most 64 bits, which need no digits in memory. arg0 and X30
// are the low and high words of one source, and arg1 and X31 those of the other, or the count. arg2
// is the mode, with no width. The result's high word comes back in arg0, and its low word in arg1.
#pragma once

#include "../wide.h"
#include "support.h"

#define low R01
#define top R02
#define other_low arg1
#define other_top R03
#define count arg1
#define mode arg2
#define lost R04 // not 0 if the result does not fit
#define sign R05
#define x R06
#define y R07
#define z arg0

#define NEGATE(low, top) sne x, low, zero, 1; sub low, zero, low; sub top, x, top
#define TAKE_MAGNITUDES \
  bge top, 0, 9f, LIKELY; NEGATE(low, top); 9: bge other_top, 0, 9f, LIKELY; \
  NEGATE(other_low, other_top); 9:
