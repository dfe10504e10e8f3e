#include "runtime/natives/Builtin.h"

#include <cmath>

namespace jaot {
namespace {

// Natives of several classes that each come down to one machine instruction or fact.

template <class To, class From> To reinterpret(From value) { return std::bit_cast<To>(value); }
double squareRoot(double value) { return std::sqrt(value); }
bool isBigEndian() { return std::endian::native == std::endian::big; }

constexpr Builtin kFloat[] = {builtin<reinterpret<int32_t, float>>("floatToRawIntBits"),
                              builtin<reinterpret<float, int32_t>>("intBitsToFloat")};
constexpr Builtin kDouble[] = {builtin<reinterpret<int64_t, double>>("doubleToRawLongBits"),
                               builtin<reinterpret<double, int64_t>>("longBitsToDouble")};
constexpr Builtin kStrictMath[] = {builtin<squareRoot>("sqrt")};
constexpr Builtin kStringUtf16[] = {builtin<isBigEndian>("isBigEndian")};

const BuiltinClass registrations[] = {
    {"java/lang/Float", kFloat},
    {"java/lang/Double", kDouble},
    {"java/lang/StrictMath", kStrictMath},
    {"java/lang/StringUTF16", kStringUtf16},
};

} // namespace
} // namespace jaot
