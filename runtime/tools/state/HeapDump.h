// What the heap holds: in a file of the HPROF format, or counted by class.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

struct HeapDumpRequest {
  std::string path;
  /// Whether a full collection comes first.
  bool isLiveOnly = true;
  bool overwrites = false;
  unsigned gzipLevel = 0;
};

/// Gives the size of the file. The world is stopped while it is written. It allocates nothing in the heap.
Checked<size_t> dumpHeap(const HeapDumpRequest& request);
/// The same, and tells how it went in HotSpot's words.
void dumpHeapAndReport(const HeapDumpRequest& request, FunctionRef<void(const std::string&)> say);

std::string classHistogram(bool isLiveOnly);

} // namespace jaot
