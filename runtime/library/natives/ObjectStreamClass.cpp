#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Initialization.h"

namespace jaot {
namespace {

Result<bool> hasStaticInitializer(Mirror* mirror) {
  Class* klass = mirror->reflected;
  // The JDK asks through JNI, which initialises the class, and programs can tell.
  if (!klass->isArray() && !klass->isPrimitive()) TRY(initializeClass(klass));
  return klass->initializer != nullptr;
}

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("initNative"),
    builtin<hasStaticInitializer>("hasStaticInitializer"),
};
const BuiltinClass registration{"java/io/ObjectStreamClass", kBuiltins};

} // namespace
} // namespace jaot
