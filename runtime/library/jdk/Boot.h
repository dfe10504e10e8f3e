// Starting and ending the class library.
#pragma once

#include "runtime/base/Result.h"

namespace jaot::jdk {

/// Takes the class library through its start-up phases, on the main thread.
Result<> boot();
/// Does ahead of time what most programs would do as they start.
Result<> warmUp();

/// Ends the current thread, waits for all others that are not daemons, runs the shutdown hooks and calls `endVm`.
void shutDown();

} // namespace jaot::jdk
