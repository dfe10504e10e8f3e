// What the VM prints about its threads, without running Java code.
#pragma once

namespace jaot {

/// Prints every Java thread's state and frames on standard output.
void printThreadDump();

/// From now on a fault or an abort prints where it happened, and ends the process with 128 plus the signal's number.
void installCrashHandlers();

} // namespace jaot
