// The events that concern a place in a method.
#pragma once

#include "runtime/tools/agents/Functions.h"

namespace jaot::jvmti {

/// Whether the interpreter shows each of its instructions. The caller holds `environmentLock`.
void observeFrames(bool isOn);

/// Has a thread throw at its next interpreted instruction.
void stopThread(Object* javaThread, Object* exception);
bool hasThreadsToStop();

} // namespace jaot::jvmti
