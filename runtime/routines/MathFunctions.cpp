// Math may differ from StrictMath by an ulp, so these come from the C library, in every mode alike.
#include "runtime/routines/Routines.h"

#include <cmath>

namespace jaot::routines {

double sine(double x) { return std::sin(x); }
double cosine(double x) { return std::cos(x); }
double tangent(double x) { return std::tan(x); }
double exponential(double x) { return std::exp(x); }
double logarithm(double x) { return std::log(x); }

double power(double base, double exponent) {
  if (exponent == 2) return base * base;
  // C gives 1 for these.
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return NAN;
  return exponent == 0 ? 1 : std::pow(base, exponent);
}

float fuseFloats(float first, float second, float addend) { return std::fma(first, second, addend); }
double fuseDoubles(double first, double second, double addend) { return std::fma(first, second, addend); }

} // namespace jaot::routines
