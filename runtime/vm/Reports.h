// What the VM prints when it crashes.
#pragma once

#include <csignal>

namespace jaot {

/// In the handler of a fatal signal: prints where it came from, and ends the process by it.
[[noreturn]] void reportCrash(int number, const siginfo_t& info, const void* context);

} // namespace jaot
