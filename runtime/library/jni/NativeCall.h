// Calls of native methods: a builtin if the VM has one, else a library's function through JNI.
#pragma once

#include "runtime/model/Class.h"
#include "runtime/threads/Thread.h"

namespace jaot {

/// Binds the method on its first call in this process. The caller has recorded its frame and taken its lock.
Result<Slot> callNative(Method* method, const Slot* arguments);

} // namespace jaot
