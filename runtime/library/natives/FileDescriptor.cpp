#include "runtime/base/Options.h"
#include "runtime/library/natives/Builtin.h"

#include <fcntl.h>

namespace jaot {
namespace {

// These run for the standard streams at every start, and must not see those of the process that makes a snapshot.

/// Only Windows has handles.
int64_t getHandle() { return -1; }

bool getAppend(int32_t descriptor) {
  int flags = makingSnapshot ? -1 : fcntl(descriptor, F_GETFL);
  return flags != -1 && (flags & O_APPEND);
}

constexpr Builtin kBuiltins[] = {builtin<getHandle>("getHandle"), builtin<getAppend>("getAppend")};
const BuiltinClass registration{"java/io/FileDescriptor", kBuiltins};

} // namespace
} // namespace jaot
