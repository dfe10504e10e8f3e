// The locks that native code takes. No frame releases them, so they can outlast their thread, whose number another
// then gets.
#pragma once

#include "runtime/heap/Heap.h"

namespace jaot::jni {

Result<> enterMonitor(Object* object);
Result<> exitMonitor(Object* object);

} // namespace jaot::jni
