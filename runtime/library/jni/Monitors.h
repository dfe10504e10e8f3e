// The locks that native code takes. No frame releases them, so the VM does when their thread ends. Otherwise the next
// thread to get that `lockId` would own them.
#pragma once

#include "runtime/heap/Heap.h"

namespace jaot::jni {

Result<> enterMonitor(Object* object);
Result<> exitMonitor(Object* object);

} // namespace jaot::jni
