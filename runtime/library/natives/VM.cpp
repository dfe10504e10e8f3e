#include "runtime/base/Options.h"
#include "runtime/library/jni/PlatformString.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/library/reflection/Callers.h"
#include "runtime/os/Futex.h"

namespace jaot {
namespace {

/// The nanoseconds from the given second to now, or -1 if that is 2^32 seconds or more away.
int64_t getNanoTimeAdjustment(int64_t offsetSeconds) {
  constexpr int64_t kLimit = int64_t{1} << 32;
  int64_t now = nanosOn(CLOCK_REALTIME), seconds = now / kNanosPerSecond - offsetSeconds;
  return seconds <= -kLimit || seconds >= kLimit ? -1 : seconds * kNanosPerSecond + now % kNanosPerSecond;
}

Result<Array*> getRuntimeArguments() { return newPlatformStringArray(vmOptions.arguments); }

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("initialize"), builtin<latestUserDefinedLoader>("latestUserDefinedLoader0"),
    builtin<getNanoTimeAdjustment>("getNanoTimeAdjustment"), builtin<getRuntimeArguments>("getRuntimeArguments")};
const BuiltinClass registration{"jdk/internal/misc/VM", kBuiltins};

} // namespace
} // namespace jaot
