// Java code that touches a mapping past the end of its file, or on a disk that is full or fails, gets InternalError.
//
// Compiled code cannot throw at a load or a store. So the access reads zeros or writes nothing, and the thread throws
// at the next place that could throw StackOverflowError.
#pragma once

#include "runtime/threads/ThreadRecord.h"

namespace jaot::accessFaults {

/// In the handler of SIGBUS. False if the fault is not of this kind.
bool survive(const void* address, void* signalContext);

/// Runs a copy or a fill, and abandons it at its first fault.
void guard(FunctionRef<void()> access);

Thrown throwNow();
/// Throws if the current thread has survived a fault and not yet thrown for it. It does not throw inside a class's
/// loading or initialisation that began after the fault, because that would then fail for good.
inline Result<> deliver() {
  const ThreadRecord& self = ThreadRecord::current();
  if (self.hasAccessFault && self.pins.nativeCalls <= self.nativeCallsAtFault) [[unlikely]]
    return throwNow();
  return {};
}

} // namespace jaot::accessFaults
