#pragma once

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define M_E 2.71828182845904523536
#define M_LOG2E 1.44269504088896340736
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.707106781186547524401

#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 0
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN FP_ILOGB0

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define isnormal(x) __builtin_isnormal(x)
#define signbit(x) __builtin_signbit(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)

typedef float float_t;
typedef double double_t;

// clang-format off
#define __MATH_OF_ONE(X)                                                                           \
  X(floor) X(ceil) X(trunc) X(round) X(rint) X(nearbyint) X(cbrt) X(exp) X(exp2) X(expm1) X(log)   \
  X(log2) X(log10) X(log1p) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh)   \
  X(asinh) X(acosh) X(atanh) X(logb) X(erf) X(erfc) X(tgamma) X(lgamma)
#define __MATH_OF_TWO(X)                                                                           \
  X(pow) X(atan2) X(fmod) X(remainder) X(hypot) X(fmin) X(fmax) X(fdim) X(copysign)
// clang-format on

#define __ONE(name)                                                                                \
  double name(double);                                                                             \
  float name##f(float);                                                                            \
  long double name##l(long double);
#define __TWO(name)                                                                                \
  double name(double, double);                                                                     \
  float name##f(float, float);                                                                     \
  long double name##l(long double, long double);
__MATH_OF_ONE(__ONE)
__MATH_OF_TWO(__TWO)
__ONE(sqrt)
__ONE(fabs)
#undef __ONE
#undef __TWO

double frexp(double, int *), ldexp(double, int), scalbn(double, int), modf(double, double *);
float frexpf(float, int *), ldexpf(float, int), modff(float, float *);
long lround(double), lroundf(float), lrint(double), lrintf(float);
long long llround(double), llroundf(float), llrint(double), llrintf(float);
double nextafter(double, double), nan(const char *), fma(double, double, double);
float nextafterf(float, float), nanf(const char *), fmaf(float, float, float), scalbnf(float, int);
int ilogb(double), ilogbf(float);
