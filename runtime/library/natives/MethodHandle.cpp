// Instructions never call these natives, because they are signature polymorphic. Core reflection does.
#include "runtime/java/Exceptions.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

Result<> refuse(std::string_view name) {
  return throwNew("java/lang/UnsupportedOperationException",
                  concat("MethodHandle.", name, " cannot be invoked reflectively"));
}

Result<> invoke() { return refuse("invoke"); }
Result<> invokeExact() { return refuse("invokeExact"); }

constexpr Builtin kBuiltins[] = {builtin<invoke>("invoke"), builtin<invokeExact>("invokeExact")};
const BuiltinClass registration{"java/lang/invoke/MethodHandle", kBuiltins};

} // namespace
} // namespace jaot
