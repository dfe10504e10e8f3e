// Every object's lock: thin in its status word, and inflated by contention or wait.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Object.h"

namespace jaot::monitor {

void enter(Object* object);
/// The same for an instruction or a synchronized method, where a virtual thread may leave its carrier meanwhile.
void enterFromJava(Object* object);
/// These throw IllegalMonitorStateException unless the current thread owns the lock.
Result<> exit(Object* object);
/// Waits for ever if `milliseconds` is 0.
Result<> wait(Object* object, int64_t milliseconds);
Result<> notify(Object* object, bool all);
bool isHeld(Object* object);

} // namespace jaot::monitor
