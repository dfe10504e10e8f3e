// Reading the counters of a process, as jps and jstat do when they run on jaot.
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/Functions.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/tools/commands/Counters.h"

#include <sys/mman.h>

namespace jaot {
namespace {

constinit KnownClass bufferClass{"java/nio/Buffer"};
constinit KnownField<int64_t> addressField{bufferClass, "address"};
constinit KnownField<int32_t> capacityField{bufferClass, "capacity"};

Result<Object*> attach(Object* /*perf*/, int32_t process) {
  Checked<Bytes> file = counters::mapFileOf(process);
  if (!file.ok()) return throwIllegalArgument(file.error().message);
  return jni::newDirectBuffer(file->data(), static_cast<int64_t>(file->size()));
}

Result<Object*> attachAs(Object* perf, Object* /*user*/, int32_t process, int32_t mode) {
  return mode == 0 ? attach(perf, process) : throwIllegalArgument("Unsupported access mode");
}

void detach(Object* /*perf*/, Object* buffer) {
  munmap(reinterpret_cast<void*>(addressField.get(buffer)), capacityField.get(buffer));
}

constexpr Builtin kBuiltins[] = {builtin<attachAs>("attach"), builtin<attach>("attach0"), builtin<detach>("detach")};
const BuiltinClass registration{"jdk/internal/perf/Perf", kBuiltins};

} // namespace
} // namespace jaot
