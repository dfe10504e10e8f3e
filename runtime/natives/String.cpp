#include "runtime/Strings.h"
#include "runtime/natives/Builtin.h"

namespace jaot {
namespace {

Result<Object*> intern(Object* self) { return internString(self); }

constexpr Builtin kBuiltins[] = {builtin<intern>("intern")};
const BuiltinClass registration{"java/lang/String", kBuiltins};

} // namespace
} // namespace jaot
