// What the float modules share. Every operation has two entries.
//
// c_NAME serves C. It takes words from R30 up and leaves its result there, low word first.
// f_NAME serves the F registers. arg0 and arg1 point to the sources and arg2 to the destination; an
// integer comes and goes in arg0.
//
// Every NaN that an operation gives is the positive quiet one with no payload.
#pragma once

#include "support.h"

// The operands; a single is in the high word. The result is in a.
#define a_high R01
#define a_low R02
#define b_high R03
#define b_low R04

// A number on its way to being rounded is in b, with these.
#define exponent R05 // biased, less 1: adding the leading bit to it makes up for that
#define sign R06     // in bit 31
#define rest R07     // the bits below b_low; the lowest is set if any further one is

#define other_exponent R08
#define leading R09 // the bit that a normal number leaves out
#define limit R0A   // `exponent` of an infinity
#define count R0B
#define y R0C
#define z R0D
#define u R0E
#define x arg0
#define v arg1
#define destination arg2 // or 0, for C

// The OR of two kinds is the kind of their product.
#define KIND_ZERO 1
#define KIND_INFINITE 2
#define KIND_NAN 3
#define INVERT_KIND(kind) add kind, kind, kind; li x, 0xD8; srl kind, x, kind; and kind, kind, 3

#define SWAP(a, b) move x, a; move a, b; move b, x

#define WORD(into, from) or into, from, zero
#define TAKE_SINGLE li zero, 0; li destination, 0; WORD(a_high, R30)
#define TAKE_SINGLES TAKE_SINGLE; WORD(b_high, R31)
#define TAKE_DOUBLE li zero, 0; li destination, 0; WORD(a_low, R30); WORD(a_high, R31)
#define TAKE_DOUBLES TAKE_DOUBLE; WORD(b_low, R32); WORD(b_high, R33)
#define C_SINGLE borrow; TAKE_SINGLE
#define C_SINGLES borrow; TAKE_SINGLES
#define C_DOUBLE borrow; TAKE_DOUBLE
#define C_DOUBLES borrow; TAKE_DOUBLES

#define LOAD_SINGLE(name, from) \
  lw y, from, FLOAT_WORDS; lw name##_high, from, 0; bne y, 1, wrong_float_width, UNLIKELY
#define LOAD_DOUBLE(name, from) \
  lw y, from, FLOAT_WORDS; lw name##_low, from, 0; lw name##_high, from, 4; \
  bne y, 2, wrong_float_width, UNLIKELY
#define F_SINGLE ENTER; LOAD_SINGLE(a, arg0)
#define F_SINGLES F_SINGLE; LOAD_SINGLE(b, arg1)
#define F_DOUBLE ENTER; LOAD_DOUBLE(a, arg0)
#define F_DOUBLES F_DOUBLE; LOAD_DOUBLE(b, arg1)

// Both give `sign` of a product, `leading` and `limit`. Unless an operand is not normal, they give
// both exponents too, and leave the significands in a and b.
#define UNPACK(fraction_bits, infinite, not_normal) \
  add x, a_high, a_high; add y, b_high, b_high; \
  srl exponent, x, fraction_bits + 1; srl other_exponent, y, fraction_bits + 1; \
  xor sign, a_high, b_high; li limit, infinite - 1; li leading, 1 << fraction_bits; \
  add exponent, exponent, -1; add other_exponent, other_exponent, -1; \
  add x, leading, -1; and a_high, a_high, x; and b_high, b_high, x; \
  bgeu exponent, limit, not_normal, UNLIKELY; bgeu other_exponent, limit, not_normal, UNLIKELY; \
  or a_high, a_high, leading; or b_high, b_high, leading
#define UNPACK_SINGLES(not_normal) UNPACK(23, 0xFF, not_normal)
#define UNPACK_DOUBLES(not_normal) UNPACK(20, 0x7FF, not_normal)

// Multiplies a by b_high and `low`, into b, `rest` and z. The leading bit is then in place, or one
// below. The last argument is a word to run while the first product is awaited.
#define MULTIPLY_SIGNIFICANDS(low, ...) \
  srl y, a_low, 21; sll a_low, a_low, 11; sll a_high, a_high, 11; mul z, a_low, low; __VA_ARGS__; \
  high rest; mul x, a_low, b_high; add a_high, a_high, y; high u; mul y, a_high, low; \
  add rest, rest, x; high v; mul b_low, a_high, b_high; sltu x, rest, x; high b_high; \
  add rest, rest, y; sltu y, rest, y; add u, u, x; add u, u, y; add u, u, v; \
  add b_low, b_low, u; sltu v, u, v; sltu u, b_low, u; add b_high, b_high, v; add b_high, b_high, u
#define DOUBLE_SIGNIFICAND \
  srl x, b_low, 31; srl y, rest, 31; add b_high, b_high, b_high; add b_low, b_low, b_low; \
  add rest, rest, rest; or b_high, b_high, x; or b_low, b_low, y

// Gives in `count` how far the highest 1 of x is below bit `top`. Spoils x and y.
#define COUNT_ZEROS(top) \
  li y, 1 << (top - 3); li count, 0; bgeu x, y, 9f, LIKELY; \
  8: sll x, x, 4; add count, count, 4; bltu x, y, 8b, UNLIKELY; \
  9: srl x, x, top - 3; li y, 0x55AC; add x, x, x; srl y, y, x; and y, y, 3; add count, count, y
