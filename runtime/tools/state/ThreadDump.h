#pragma once

#include <string>

namespace jaot {

/// Every platform thread with its frames and monitors, and any deadlocks, in HotSpot's format. It allocates nothing in
/// the heap. Finding the locks of java.util.concurrent takes a walk of the heap.
std::string dumpThreads(bool withSynchronizers);

} // namespace jaot
