// The locks that native code takes. No frame releases them, so the VM does when their thread ends. Otherwise the next
// thread to get that `lockId` would own them.
#pragma once

#include "runtime/heap/Heap.h"

namespace jaot::jni {

Result<> enterMonitor(Object* object);
Result<> exitMonitor(Object* object);

/// Visits the monitors that native code has entered for an owner. The world is stopped.
void forEachMonitorOf(uint32_t lockId, FunctionRef<void(Object*)> visit);

} // namespace jaot::jni
