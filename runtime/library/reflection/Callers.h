// Finding callers on the current thread's stack, for access checks.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// Whether a method only passes a call along, for reflection or a method handle, and so never counts as a caller.
bool isCallMachinery(Method* method);
/// The class of the frame at `depth`, where the newest is 0 and call machinery is not counted. Null past the oldest.
Class* callerClass(unsigned depth);
/// The loader of the newest frame that is not the JDK's own, or null.
Object* latestUserDefinedLoader();

} // namespace jaot
