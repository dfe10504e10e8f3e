#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Callers.h"
#include "runtime/linking/Resolution.h"

namespace jaot {
namespace {

Mirror* getCallerClass() {
  // Frame 0 is this native, and frame 1 the method that asks.
  Class* caller = callerClass(2);
  return caller ? caller->mirror() : nullptr;
}

int32_t getClassAccessFlags(Mirror* mirror) { return mirror->reflected->access; }

Result<bool> areNestMates(Mirror* first, Mirror* second) {
  Class* host = TRY(nestHostOf(first->reflected));
  return host == TRY(nestHostOf(second->reflected));
}

constexpr Builtin kBuiltins[] = {
    builtin<getCallerClass>("getCallerClass"),
    builtin<getClassAccessFlags>("getClassAccessFlags"),
    builtin<areNestMates>("areNestMates"),
};
const BuiltinClass registration{"jdk/internal/reflect/Reflection", kBuiltins};

} // namespace
} // namespace jaot
