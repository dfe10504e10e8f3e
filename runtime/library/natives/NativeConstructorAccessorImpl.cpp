#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Reflection.h"

namespace jaot {
namespace {

constexpr Builtin kBuiltins[] = {builtin<constructReflected>("newInstance0")};
const BuiltinClass registration{"jdk/internal/reflect/NativeConstructorAccessorImpl", kBuiltins};
const BuiltinClass laterRegistration{"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", kBuiltins};

} // namespace
} // namespace jaot
