#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"

namespace jaot {
namespace {

/// The Vector API runs as its plain Java code, in the 128-bit shape that every supported processor has.
int32_t getMaxLaneCount(Mirror* elementType) {
  constexpr int32_t kVectorBytes = 16;
  Class* element = elementType->reflected;
  return element->isPrimitive() ? kVectorBytes >> sizeShift(element->elementType) : -1;
}

Result<Object*> getCpuFeatures() { return newString(""); }

constexpr Builtin kBuiltins[] = {builtin<getCpuFeatures>("getCPUFeatures"), builtin<doNothing>("registerNatives"),
                                 builtin<getMaxLaneCount>("getMaxLaneCount")};
const BuiltinClass registration{"jdk/internal/vm/vector/VectorSupport", kBuiltins};

} // namespace
} // namespace jaot
