// What the modules of a program that stands alone share. With no host there are no frames and no
// replies, so their memory and registers are used again here.
#pragma once

#include "calls.h"

#define AT_HISTORY AT_FRAME // the last 256 bytes of a text, for its copy codes
#define AT_DIGITS AT_REPLY  // 32 of them, lowest first
#define AT_MID_LINE (AT_REPLY + 32)

#define LONGEST_RESULT 4096

#define printing last_value(0) // 0 while a text is only being checked
#define length last_value(1)

// A number's description
#define base t1
#define width t2
#define flags t3
#define value t4
#define NO_PADDING 1
#define ZERO_PADDING 2
#define NO_SIGN 4
#define PLUS_SIGN 8
