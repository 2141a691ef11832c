// Counts of bits, long division, and conversions of long integers. As in memory.c, no helper may
// need another.
#include "../bits.h"
#include "../parts.h"
#include "../runtime.h"

uint32_t __helper_count_ones(uint32_t word) {
  word -= word >> 1 & 0x55555555;
  word = (word & 0x33333333) + (word >> 2 & 0x33333333);
  volatile uint32_t nibbles = word + (word >> 4); // or LLVM would turn all this into a call of it
  return (nibbles & 0x0F0F0F0F) * 0x01010101 >> 24;
}

// Zero gives 31.
static int leading_zeros(uint32_t word) {
  int count = (word < 1 << 16) << 4;
  count += (word << count < 1 << 24) << 3;
  count += (word << count < 1 << 28) << 2;
  return count + (0x55AF >> (word << count >> 28 << 1) & 3);
}

int __helper_leading_zeros(uint32_t word) {
  return leading_zeros(word) + !word;
}

// Two words by one that is larger than the upper, and has its top bit set. A reciprocal that is
// good to 27 bits, and never too large, gives the quotient in two steps and at most one more.
static uint32_t divide_long(uint64_t rest, uint32_t divisor) {
  uint32_t inverse = (UINT32_MAX / ((divisor >> 16) + 1) - 1) << 15;
  inverse += high_product((INT32_MAX - 1 - high_product(divisor, inverse)) << 1, inverse);
  uint32_t quotient = high_product(rest >> 32, inverse) << 1;
  rest -= (uint64_t)quotient * divisor;
  uint32_t more = high_product(rest >> 8, inverse) >> 23;
  rest -= (uint64_t)more * divisor;
  return quotient + more + (rest >= divisor);
}

static uint64_t divide(uint64_t a, uint64_t b) {
  uint32_t a_high = a >> 32, b_high = b >> 32, b_low = b, upper = 0;
  if (!(a_high | b_high))
    return (uint32_t)a / b_low;
  int shift = leading_zeros(b_high ? b_high : b_low) & 31;
  uint32_t divisor = b_low << shift;
  uint64_t rest = a >> 1;
  if (UNLIKELY(b_high)) { // an estimate from the divisor's top 32 bits is at most one too large
    divisor = b << shift >> 32;
  } else {
    if (a_high >= b_low)
      upper = a_high / b_low;
    rest = (a - ((uint64_t)(upper * b_low) << 32)) << shift;
  }
  uint32_t lower = divide_long(rest, divisor);
  if (LIKELY(!b_high))
    return (uint64_t)upper << 32 | lower;
  lower >>= 31 - shift;
  lower -= lower != 0;
  return (uint64_t)lower + (a - lower * b >= b);
}

static uint64_t negated_if(uint64_t number, bool negates) {
  return UNLIKELY(negates) ? -number : number;
}

uint64_t __helper_divide(uint64_t a, uint64_t b) {
  return divide(a, b);
}

uint64_t __helper_divide_signed(int64_t a, int64_t b) {
  return negated_if(divide(negated_if(a, a < 0), negated_if(b, b < 0)), (a ^ b) < 0);
}

// `inverse` is UINT64_MAX / b, which gives a quotient that is at most 1 too small.
static uint64_t divide_by_constant(uint64_t a, uint64_t b, uint64_t inverse) {
  uint64_t first = (a >> 32) * (uint32_t)inverse + high_product(a, inverse);
  uint64_t second = (uint32_t)a * (inverse >> 32) + (uint32_t)first;
  uint64_t quotient = (a >> 32) * (inverse >> 32) + (first >> 32) + (second >> 32);
  return quotient + (a - quotient * b >= b);
}

uint64_t __helper_divide_by_constant(uint64_t a, uint64_t b, uint64_t inverse) {
  return divide_by_constant(a, b, inverse);
}

// b is positive.
uint64_t __helper_divide_signed_by_constant(int64_t a, uint64_t b, uint64_t inverse) {
  return negated_if(divide_by_constant(negated_if(a, a < 0), b, inverse), a < 0);
}

// The bits of the nearest float, which has so many `digits` and so many bits in all.
INLINED static uint64_t to_real(uint64_t number, bool is_signed, int digits, int width, int bias) {
  bool is_negative = is_signed && (int64_t)number < 0;
  number = negated_if(number, is_negative);
  int exponent = bias + 62; // less the 1 that the leading bit adds
  if (!(number >> 32))
    number <<= 32, exponent -= 32;
  if (UNLIKELY(!number))
    return 0;
  int shift = leading_zeros(number >> 32) & 31;
  number <<= shift;
  uint64_t kept = number >> (64 - digits), dropped = number << digits;
  kept += ((uint32_t)(dropped >> 32) | ((uint32_t)dropped != 0) | (kept & 1)) > 1U << 31;
  return (kept + ((uint64_t)(exponent - shift) << (digits - 1))) | (uint64_t)is_negative
                                                                       << (width - 1);
}

// The runtime converts these more quickly.
static bool is_short(uint64_t number) {
  return !__for_size && LIKELY(number <= INT32_MAX);
}

double __helper_to_double(uint64_t number, int is_signed) {
  if (is_short(number))
    return (int32_t)number;
  return (Double){.bits = to_real(number, is_signed, 53, 64, 1023)}.real;
}

float __helper_to_float(uint64_t number, int is_signed) {
  if (is_short(number))
    return (float)(int32_t)number;
  return (Single){.bits = to_real(number, is_signed, 24, 32, 127)}.real;
}

uint64_t __helper_from_double(double real) {
  uint64_t bits = (Double){real}.bits;
  uint64_t magnitude = bits << 11 | 1ULL << 63;
  unsigned shift = 1023 + 63 - (bits >> 52 & 0x7FF);
  magnitude = shift < 64 ? magnitude >> shift : 0;
  return bits >> 63 ? -magnitude : magnitude;
}
