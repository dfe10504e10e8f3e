// Keeping threads from running. A virtual thread is suspended by stopping its carrier, whenever it has one.
#pragma once

#include "runtime/tools/agents/Functions.h"

namespace jaot::jvmti {

// These need the world stopped.

bool isAlive(Object* javaThread);
bool isSuspended(Object* javaThread);
Status setSuspended(Object* javaThread, bool isSuspended);
/// Those in `excepted` stay as they are. Threads that start later are like the rest.
void setAllVirtualSuspended(bool areSuspended, std::span<Object* const> excepted);

/// JVMTI's bits, apart from that for suspension.
jint stateOf(Object* javaThread);

} // namespace jaot::jvmti
