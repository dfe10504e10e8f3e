#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

bool isBigEndian() { return std::endian::native == std::endian::big; }

constexpr Builtin kBuiltins[] = {builtin<isBigEndian>("isBigEndian")};
const BuiltinClass registration{"java/lang/StringUTF16", kBuiltins};

} // namespace
} // namespace jaot
