#include "runtime/library/natives/Builtin.h"

#include <cmath>

namespace jaot {
namespace {

// Natives of several classes that each come down to one machine instruction.

template <class To, class From> To reinterpret(From value) { return std::bit_cast<To>(value); }
double squareRoot(double value) { return std::sqrt(value); }

constexpr Builtin kFloat[] = {builtin<reinterpret<int32_t, float>>("floatToRawIntBits"),
                              builtin<reinterpret<float, int32_t>>("intBitsToFloat")};
constexpr Builtin kDouble[] = {builtin<reinterpret<int64_t, double>>("doubleToRawLongBits"),
                               builtin<reinterpret<double, int64_t>>("longBitsToDouble")};
constexpr Builtin kStrictMath[] = {builtin<squareRoot>("sqrt")};

const BuiltinClass registrations[] = {
    {"java/lang/Float", kFloat},
    {"java/lang/Double", kDouble},
    {"java/lang/StrictMath", kStrictMath},
};

} // namespace
} // namespace jaot
