#include "../real.h"

// Taylor's series, below 1.
static Extended small_erf(Extended x) {
  static const Mantissa terms[] = {ALL_ONES / 3,
                                   ALL_ONES / 10,
                                   ALL_ONES / 42,
                                   ALL_ONES / 216,
                                   ALL_ONES / 1320,
                                   ALL_ONES / 9360,
                                   ALL_ONES / 75600,
                                   ALL_ONES / 685440,
                                   ALL_ONES / 6894720,
                                   ALL_ONES / 76204800,
                                   ALL_ONES / 918086400,
                                   ALL_ONES / 11975040000,
                                   ALL_ONES / 168129561600,
                                   ALL_ONES / 2528170444800,
                                   ALL_ONES / 40537905408000,
                                   ALL_ONES / 690452066304000,
                                   ALL_ONES / 12449059983360000,
                                   ALL_ONES / 236887827111936000,
                                   ALL_ONES / 4744158915944448000};
  Mantissa size = fraction_of(x);
  int count = x.exponent < 0 ? BITS * 3 / 16 : BITS / 4 + 3;
  return multiply(adjusted(x, series(times(size, size), terms, count, 1, true), true),
                  CONSTANT(0x906EBA8214DB688D, 0x71D48A7F6BFEC344, 1)); // 2 / sqrt(pi)
}

// e^(-x^2). The square of the upper half is exact.
static Extended bell(Extended x) {
  Extended upper = {x.mantissa >> BITS / 2 << BITS / 2, x.exponent, false};
  return multiply(exponential(negated(square(upper))),
                  exponential(multiply(subtract(upper, x), add(upper, x))));
}

// The trapezoidal rule with a step h of 7/16, from 1/2 up:
// h x / pi e^(-x^2) (sum of e^(-k^2 h^2) / (k^2 h^2 + x^2) for all k) - 2 / (e^(2 pi x / h) - 1)
static Extended large_erfc(Extended x) {
  const Extended step = CONSTANT(7ULL << 61, 0, -1);
  Extended ratio = CONSTANT(0xD3676F4FB8233ED1, 0x00B3889C75EAB6A4, 0); // e^(-h^2)
  Extended shrinking = square(ratio), weight = ratio, x2 = square(x);
  Extended sum = divide(ONE, scaled(x2, 1));
  for (int k = 1; weight.exponent > -DIGITS - 6; k++) {
    sum = add(sum, divide(weight, add(scaled(from_int(49 * k * k), -8), x2)));
    ratio = multiply(ratio, shrinking);
    weight = multiply(weight, ratio);
  }
  Extended result =
      multiply(multiply(multiply(scaled(sum, 1), x), bell(x)), multiply(step, INVERSE_PI));
  if (x.exponent > 3)
    return result;
  return subtract(result,
                  divide(TWO, exponential_minus_one(divide(multiply(scaled(x, 1), PI), step))));
}

Real NAME(erf)(Real x) {
  if (is_nan(x))
    return x;
  if (size_of(x) > size_of(6))
    return signbit(x) ? -1 : 1;
  Extended wide = widen(x);
  return narrow(wide.exponent < 1
                    ? small_erf(wide)
                    : with_sign(subtract(ONE, large_erfc(magnitude(wide))), wide.is_negative));
}

Real NAME(erfc)(Real x) {
  if (is_nan(x))
    return x;
  Extended wide = widen(x);
  if (wide.exponent < 0)
    return narrow(subtract(ONE, small_erf(wide)));
  Extended tail = large_erfc(magnitude(wide));
  return narrow(wide.is_negative ? subtract(TWO, tail) : tail);
}
