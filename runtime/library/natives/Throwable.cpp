#include "runtime/java/StackTrace.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

Object* fillInStackTrace(Object* self, int32_t /*unused*/) {
  captureBacktrace(self);
  return self;
}

constexpr Builtin kBuiltins[] = {builtin<fillInStackTrace>("fillInStackTrace", "(I)Ljava/lang/Throwable;")};
const BuiltinClass registration{"java/lang/Throwable", kBuiltins};

} // namespace
} // namespace jaot
