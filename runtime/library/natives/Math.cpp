// Math may differ from StrictMath by an ulp, so these come from the C library, in every mode alike.
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/library/natives/Builtin.h"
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

namespace {

constinit KnownClass strictMath{"java/lang/StrictMath"};
constinit KnownMethod strictSine{strictMath, "sin"}, strictCosine{strictMath, "cos"}, strictTangent{strictMath, "tan"};

template <auto Fast, KnownMethod& Strict> Result<double> ofAnyAngle(double x) {
  if (std::fabs(x) <= kLargestAngle) return Fast(x);
  return call<double>(Strict, x);
}

constexpr Builtin kBuiltins[] = {builtin<ofAnyAngle<sine, strictSine>>("sin"),
                                 builtin<ofAnyAngle<cosine, strictCosine>>("cos"),
                                 builtin<ofAnyAngle<tangent, strictTangent>>("tan"),
                                 builtin<exponential>("exp"),
                                 builtin<logarithm>("log"),
                                 builtin<power>("pow")};
const BuiltinClass registration{"java/lang/Math", kBuiltins};

} // namespace
} // namespace jaot::routines
