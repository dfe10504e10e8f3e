// The C functions behind native methods that are not builtins.
#pragma once

#include "runtime/model/Class.h"

namespace jaot::jni {

/// As RegisterNatives does. With null, the method is looked up by name at its next call.
void bindNative(Method* method, void* function);

/// Calls a library's function for the method, even if it has a builtin.
Result<Slot> callInLibrary(Method* method, const Slot* arguments);

} // namespace jaot::jni
