// Printing that takes no lock and allocates nothing, for a stopped world or a crash inside malloc or stdio.
#pragma once

#include "runtime/threads/Thread.h"

namespace jaot {

/// As dprintf, for at most one line.
[[gnu::format(printf, 2, 3)]] void printRaw(int file, const char* format, ...);

/// Prints the newest frames of the current thread, or of a stopped one. The default is the depth of a stack trace.
void printFrames(int file, Thread& thread, unsigned limit = 1024);

} // namespace jaot
