// Calls of native methods through JNI.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::jni {

/// Calls a library's function for the method, even if it has a builtin.
Result<Slot> callInLibrary(Method* method, const Slot* arguments);

} // namespace jaot::jni
