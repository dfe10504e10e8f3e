#include "runtime/natives/Builtin.h"
#include "runtime/Reflection.h"

namespace jaot {
namespace {

constexpr Builtin kBuiltins[] = {builtin<invokeReflected>("invoke0")};
const BuiltinClass registration{"jdk/internal/reflect/NativeMethodAccessorImpl", kBuiltins};

} // namespace
} // namespace jaot
