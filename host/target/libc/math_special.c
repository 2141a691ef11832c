// The error and gamma functions, and the fused multiplication.
#include <math.h>

enum { ERF_TERMS = 60, STIRLING_FROM = 15 };

// A series with no negative terms.
static double small_erf(double x) {
  double term = x, sum = x;
  for (int n = 3; fabs(term) > fabs(sum) * 0x1p-54; n += 2)
    sum += term *= 2 * x * x / n;
  return M_2_SQRTPI * exp(-x * x) * sum;
}

// Laplace's continued fraction.
static double large_erfc(double x) {
  double rest = x;
  for (int n = ERF_TERMS; n; n--)
    rest = x + n / (2 * rest);
  return M_2_SQRTPI / 2 * exp(-x * x) / rest;
}

double erf(double x) {
  return fabs(x) < 2 ? small_erf(x) : copysign(1 - large_erfc(fabs(x)), x);
}
double erfc(double x) {
  return x < 2 ? 1 - erf(x) : large_erfc(x);
}

static double stirling(double x) {
  double y = 1 / (x * x);
  double series = 1 / 12.0 - y * (1 / 360.0 - y * (1 / 1260.0 - y * (1 / 1680.0 - y / 1188)));
  return (x - 0.5) * (log(x) - 1) + 0.41893853320467274178 + series / x;
}

// Raises x to where Stirling's series holds, and returns the factor by which gamma grew.
static double raise(double *x) {
  double factor = 1;
  for (; *x < STIRLING_FROM; ++*x)
    factor *= *x;
  return factor;
}

// Gamma of x times gamma of 1 - x.
static double reflection(double x) {
  return M_PI / sin(M_PI * remainder(x, 2));
}

double tgamma(double x) {
  if (x < 0)
    return x == trunc(x) ? NAN : reflection(x) / tgamma(1 - x);
  if (x == 0 || x > 172)
    return copysign(INFINITY, x);
  double factor = 1;
  if (x != trunc(x)) {
    factor = raise(&x);
    return exp(stirling(x)) / factor;
  }
  for (int n = 2; n < x; n++)
    factor *= n;
  return factor;
}

double lgamma(double x) {
  if (x < 0)
    return x == trunc(x) ? INFINITY : log(fabs(reflection(x))) - lgamma(1 - x);
  return x > 1e-300 && x < STIRLING_FROM ? log(tgamma(x))
         : x < 1                         ? -log(x)
         : isinf(x)                      ? x
                                         : stirling(x);
}

static double upper_half(double x) {
  double scaled = x * (0x1p27 + 1);
  return scaled - (scaled - x);
}

// The rounding errors of the product and of the sum are found exactly, and added last.
double fma(double a, double b, double c) {
  double a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1;
  double product = a * b, sum = product + c, part = sum - product;
  double error =
      (a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2) + (product - (sum - part) + (c - part));
  return isfinite(error) && error != 0 ? sum + error : sum;
}

float fmaf(float a, float b, float c) {
  return (float)((double)a * b + c);
}
