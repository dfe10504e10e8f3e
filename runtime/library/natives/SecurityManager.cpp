#include "runtime/frames/Stack.h"
#include "runtime/java/Arrays.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Callers.h"

namespace jaot {
namespace {

Result<Array*> getClassContext(Object* /*self*/) {
  std::vector<Class*> classes;
  walkStack(Thread::current(), [&](JavaFrame frame) {
    if (!frame.method->is(kAccNative) && !isCallMachinery(frame.method)) classes.push_back(frame.method->holder);
    return true;
  });
  return newClassArray(classes);
}

constexpr Builtin kBuiltins[] = {builtin<getClassContext>("getClassContext")};
const BuiltinClass registration{"java/lang/SecurityManager", kBuiltins};

} // namespace
} // namespace jaot
