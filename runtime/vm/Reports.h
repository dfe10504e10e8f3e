// What the VM prints about its threads: when asked, and when it crashes.
#pragma once

#include <csignal>

namespace jaot {

/// Prints each thread's state and frames on standard output.
void printThreadDump();

/// In the handler of a fatal signal: prints where it came from, and ends the process by it.
[[noreturn]] void reportCrash(int number, const siginfo_t& info, const void* context);

} // namespace jaot
