// Starting and ending the class library.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/memory/Metadata.h"

namespace jaot::jdk {

/// Takes the class library through its start-up phases, on the main thread.
Result<> boot();
/// Does ahead of time what most programs would do as they start.
Result<> warmUp();

/// Ends the current thread, waits for all others that are not daemons, runs the shutdown hooks and calls `endVm`.
void shutDown();

/// The last that runs Java code, whichever way the program ends.
void prepareToEnd();

/// How many of the first classes were loaded by `boot`. A snapshot has the others ahead of their time.
inline constinit Saved<uint32_t> bootClassCount{"classes of the boot"};

} // namespace jaot::jdk
