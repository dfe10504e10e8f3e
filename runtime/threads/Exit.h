// The end of the VM. C's exit handlers come after it, and tear down what native methods would still use.
#pragma once

#include <atomic>

namespace jaot::threads {

/// Stops every other thread at its next safepoint, or as it returns from native code, and never lets it go on.
/// The caller, which was running, is then no longer attached.
void endVm();

inline constinit std::atomic<bool> hasVmEnded = false;
/// True in the thread that called `endVm`.
inline constinit thread_local bool endedVm [[gnu::tls_model("initial-exec")]] = false;

} // namespace jaot::threads
