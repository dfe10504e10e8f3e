#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Reflection.h"

namespace jaot {
namespace {

constexpr Builtin kBuiltins[] = {builtin<invokeReflected>("invoke0")};
const BuiltinClass registration{"jdk/internal/reflect/NativeMethodAccessorImpl", kBuiltins};
const BuiltinClass laterRegistration{"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", kBuiltins};

} // namespace
} // namespace jaot
