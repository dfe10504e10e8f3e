#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

Result<Object*> intern(Object* self) { return internString(self); }

constexpr Builtin kBuiltins[] = {builtin<intern>("intern")};
const BuiltinClass registration{"java/lang/String", kBuiltins};

} // namespace
} // namespace jaot
