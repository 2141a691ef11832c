// The elementary functions, as Taylor series on a reduced argument.
#include <math.h>
#include <stdbool.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

// The upper parts have so few bits that their products with a small integer are exact.
static const double ln2_upper = 0x1.62e42feep-1, ln2_lower = 0x1.a39ef35793c76p-33;
static const double half_pi_parts[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

static const double inverse_factorials[] = {1,
                                            1,
                                            1 / 2.0,
                                            1 / 6.0,
                                            1 / 24.0,
                                            1 / 120.0,
                                            1 / 720.0,
                                            1 / 5040.0,
                                            1 / 40320.0,
                                            1 / 362880.0,
                                            1 / 3628800.0,
                                            1 / 39916800.0,
                                            1 / 479001600.0,
                                            1 / 6227020800.0,
                                            1 / 87178291200.0,
                                            1 / 1307674368000.0,
                                            1 / 20922789888000.0,
                                            1 / 355687428096000.0};
static const double inverse_odds[] = {1 / 3.0,  1 / 5.0,  1 / 7.0,  1 / 9.0,  1 / 11.0,
                                      1 / 13.0, 1 / 15.0, 1 / 17.0, 1 / 19.0, 1 / 21.0,
                                      1 / 23.0, 1 / 25.0, 1 / 27.0};

// terms[0] + terms[step] x + terms[2 step] x^2 + ...
__attribute__((noinline)) static double series(double x, const double *terms, int count, int step) {
  double sum = terms[--count * step];
  while (count--)
    sum = sum * x + terms[count * step];
  return sum;
}

static double small_expm1(double x) {
  return x + x * x * series(x, inverse_factorials + 2, 13, 1);
}

double exp(double x) {
  if (!(fabs(x) < 800))
    return x < 0 ? 0 : x * INFINITY;
  double doublings = rint(x * M_LOG2E);
  return ldexp(1 + small_expm1(x - doublings * ln2_upper - doublings * ln2_lower), (int)doublings);
}

double expm1(double x) {
  return fabs(x) < 0.35 ? small_expm1(x) : exp(x) - 1;
}
double exp2(double x) {
  return fabs(x) < 2000 ? ldexp(exp((x - rint(x)) * M_LN2), (int)rint(x)) : exp(x);
}

// log x is *power times log 2, plus the result.
static double split_log(double x, int *power) {
  x = frexp(x, power);
  if (!(x > 0) || isinf(x))
    return x == 0 ? -INFINITY : x < 0 ? NAN : x;
  if (x < M_SQRT1_2)
    x *= 2, --*power;
  double f = x - 1, s = f / (2 + f);
  return f - s * (f - 2 * s * s * series(s * s, inverse_odds, 11, 1));
}

double log(double x) {
  int power;
  double rest = split_log(x, &power);
  return power * ln2_upper + (power * ln2_lower + rest);
}

double log2(double x) {
  int power;
  double rest = split_log(x, &power);
  return power + rest * M_LOG2E;
}

double log10(double x) {
  double result = log(x) * M_LOG10E, whole = rint(result);
  return fabs(result - whole) < 1e-14 && pow(10, whole) == x ? whole : result;
}

double log1p(double x) {
  return 1 + x == 1 || x == INFINITY ? x : log(1 + x) * x / (1 + x - 1);
}

static double whole_power(double x, int count) {
  double result = 1;
  for (; count; count /= 2, x *= x)
    result *= count & 1 ? x : 1;
  return result;
}

double pow(double x, double y) {
  bool is_whole = y == trunc(y);
  if (x == 1 || y == 0 || (x == -1 && isinf(y)))
    return 1;
  if (is_whole && fabs(y) <= 64) {
    double result = whole_power(x, (int)fabs(y));
    if (isnormal(result))
      return y < 0 ? 1 / result : result;
  }
  if (x < 0 && !is_whole && !isinf(x))
    return NAN;
  int power;
  double rest = split_log(fabs(x), &power), sign = is_whole && fabs(fmod(y, 2)) == 1 ? x : 1;
  double doublings = y * power, whole = rint(doublings);
  if (!(fabs(doublings) < 4000))
    return copysign(exp(y * log(fabs(x))), sign);
  double upper = (float)y; // so that its product with `power` is exact
  double fraction = power ? upper * power - whole + (y - upper) * power : 0;
  return copysign(ldexp(exp(y * rest + fraction * M_LN2), (int)whole), sign);
}

double cbrt(double x) {
  double root = copysign(exp(log(fabs(x)) / 3), x);
  return x == 0 || isinf(x) ? x : root - (root - x / (root * root)) / 3;
}

double hypot(double a, double b) {
  if (isinf(a) || isinf(b))
    return INFINITY;
  int power;
  frexp(fmax(fabs(a), fabs(b)), &power);
  a = ldexp(a, -power), b = ldexp(b, -power);
  return ldexp(sqrt(a * a + b * b), power);
}

// The sine of x plus so many quarter turns.
static double sine(double x, int quarters) {
  if (!(fabs(x) < 0x1p30))
    x = fmod(x, 2 * M_PI);
  double turns = rint(x * M_2_PI);
  for (int i = 0; turns != 0 && i < COUNT(half_pi_parts); i++)
    x -= turns * half_pi_parts[i];
  quarters += isnan(x) ? 0 : (int)turns;
  double square = -x * x;
  double result = quarters & 1 ? series(square, inverse_factorials, 9, 2)
                               : x + x * square * series(square, inverse_factorials + 3, 8, 2);
  return quarters & 2 ? -result : result;
}

double sin(double x) {
  return x == 0 ? x : sine(x, 0);
}
double cos(double x) {
  return sine(x, 1);
}
double tan(double x) {
  return sin(x) / cos(x);
}

double atan(double x) {
  static const double root3 = 1.73205080756887729353;
  double size = fabs(x), t = size > 1 ? 1 / size : size, angle = 0;
  if (t > 2 - root3)
    t = (t * root3 - 1) / (t + root3), angle = 0.523598775598298873077;
  angle += t - t * t * t * series(-t * t, inverse_odds, COUNT(inverse_odds), 1);
  return copysign(size > 1 ? M_PI_2 - angle : angle, x);
}

double atan2(double y, double x) {
  double angle = y == 0 && !isnan(x) ? 0 : isinf(x) && isinf(y) ? M_PI_4 : atan(fabs(y / x));
  return copysign(signbit(x) ? M_PI - angle : angle, y);
}

double asin(double x) {
  return atan2(x, sqrt((1 - x) * (1 + x)));
}
double acos(double x) {
  return atan2(sqrt((1 - x) * (1 + x)), x);
}
double sinh(double x) {
  return (expm1(x) - expm1(-x)) / 2;
}
double cosh(double x) {
  return (exp(x) + exp(-x)) / 2;
}
double tanh(double x) {
  return fabs(x) > 20 ? copysign(1, x) : expm1(2 * x) / (expm1(2 * x) + 2);
}
double atanh(double x) {
  return (log1p(x) - log1p(-x)) / 2;
}
double acosh(double x) {
  return x > 1e9 ? log(x) + M_LN2 : log1p(x - 1 + sqrt(x - 1) * sqrt(x + 1));
}

double asinh(double x) {
  double size = fabs(x);
  return copysign(size > 1e9 ? log(size) + M_LN2 : log1p(size + x * x / (1 + sqrt(1 + x * x))), x);
}
