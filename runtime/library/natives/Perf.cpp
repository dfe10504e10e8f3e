#include "runtime/java/Exceptions.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Metaspace.h"
#include "runtime/os/Futex.h"

#include <algorithm>

namespace jaot {
namespace {

// Counters lie in the metadata space, so that their buffers are still valid in a restored VM. No other process can
// read them.

Result<Object*> createLong(Object* /*perf*/, Object* name, int32_t /*variability*/, int32_t /*units*/, int64_t value) {
  if (!name) return throwNullPointer();
  TRY(metaspace::requireRoom(metaspace::User::Vm));
  return jni::newDirectBuffer(new (metadata::allocate(sizeof value)) int64_t(value), sizeof value);
}

Result<Object*> createByteArray(Object* /*perf*/, Object* name, int32_t /*variability*/, int32_t /*units*/,
                                Array* value, int32_t maxLength) {
  if (!name || !value) return throwNullPointer();
  if (maxLength < 0) return throwIllegalArgument();
  size_t size = size_t{1} + maxLength;
  metaspace::Reservation reservation(size);
  TRY(metaspace::requireRoom(metaspace::User::Vm));
  void* memory = metadata::allocate(size);
  std::memcpy(memory, value->data<char>(), std::min(value->length, maxLength));
  return jni::newDirectBuffer(memory, static_cast<int64_t>(size));
}

int64_t highResCounter() { return nanosOn(CLOCK_MONOTONIC); }

int64_t highResFrequency() { return kNanosPerSecond; }

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("registerNatives"),         builtin<createLong>("createLong"),
    builtin<createByteArray>("createByteArray"),   builtin<highResCounter>("highResCounter"),
    builtin<highResFrequency>("highResFrequency"),
};
const BuiltinClass registration{"jdk/internal/perf/Perf", kBuiltins};

} // namespace
} // namespace jaot
