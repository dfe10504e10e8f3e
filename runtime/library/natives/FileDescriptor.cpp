#include "runtime/library/natives/Builtin.h"

#include <fcntl.h>

namespace jaot {
namespace {

/// Only Windows has handles.
int64_t getHandle() { return -1; }

bool getAppend(int32_t descriptor) {
  int flags = fcntl(descriptor, F_GETFL);
  return flags != -1 && (flags & O_APPEND);
}

constexpr Builtin kBuiltins[] = {builtin<getHandle>("getHandle"), builtin<getAppend>("getAppend")};
const BuiltinClass registration{"java/io/FileDescriptor", kBuiltins};

} // namespace
} // namespace jaot
