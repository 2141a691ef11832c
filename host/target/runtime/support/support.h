// The support library runs without privilege, as a part of the program that calls it, so no
// guarantee rests on it. Its R00 to R13 stand for registers that it borrows from that program.
#pragma once

#include "../layout.h"
#include "../shared.h"

#define zero R00

#define back0 X37
#define back1 X38
#define back2 X39

        unprivileged
        temporaries R01..R13, arg0..arg2
        backs back0..back2

// An entry that names no borrowed register needs none of these.
#define ENTER borrow; li zero, 0
#define RETURN restore; jump support_return
#define RAISE(trap) li arg0, OSE_TRAP_##trap; jump restore_and_raise

#define SIGN_BIT (1 << 31)

// Shifts a word that is not 0 until bit 31 is set, and takes the number of places from `count`.
#define SHIFT_IF_CLEAR(bits, word, count, scratch) \
  li scratch, 1 << (32 - bits); bgeu word, scratch, 9f, UNLIKELY; sll word, word, bits; \
  add count, count, -bits; 9:
#define NORMALIZE(...) \
  SHIFT_IF_CLEAR(16, __VA_ARGS__); SHIFT_IF_CLEAR(8, __VA_ARGS__); SHIFT_IF_CLEAR(4, __VA_ARGS__); \
  SHIFT_IF_CLEAR(2, __VA_ARGS__); SHIFT_IF_CLEAR(1, __VA_ARGS__)

// Takes a divisor in x, with bit 31 set. Gives in u a little less than 2^63 / (x + 1), to 27 bits:
// the divider finds half of them, and a step of Newton's method the others. Spoils x and y.
#define RECIPROCAL(u, x, y) \
  srl y, x, 16; li u, -1; add y, y, 1; divide u, y; quotient u; add u, u, -1; sll u, u, 15; \
  mul y, x, u; li x, SIGN_BIT - 2; high y; sub y, x, y; add y, y, y; mul y, y, u; high y; \
  add u, u, y
