// Math's functions call the routines that compiled code uses, so that every mode gives the same results.
#include "runtime/java/Call.h"
#include "runtime/java/Known.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/routines/Routines.h"

#include <cmath>

namespace jaot::routines {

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
