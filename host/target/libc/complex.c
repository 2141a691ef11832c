// What clang calls to multiply and divide complex numbers. Infinite parts get no special care.
#include <math.h>

double _Complex __muldc3(double a, double b, double c, double d) {
  return __builtin_complex(a * c - b * d, a * d + b * c);
}

// Smith's method, which does not square the divisor.
double _Complex __divdc3(double a, double b, double c, double d) {
  if (fabs(c) < fabs(d))
    return __divdc3(b, -a, d, -c);
  double ratio = d / c, scale = c + d * ratio;
  return __builtin_complex((a + b * ratio) / scale, (b - a * ratio) / scale);
}

float _Complex __mulsc3(float a, float b, float c, float d) {
  return __muldc3(a, b, c, d);
}

float _Complex __divsc3(float a, float b, float c, float d) {
  return __divdc3(a, b, c, d);
}
