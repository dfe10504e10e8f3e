#pragma once

#include "runtime/base/Result.h"
#include "runtime/heap/Statistics.h"
#include "runtime/model/Object.h"

namespace jaot::memoryBeans {

bool isHeap(Object* pool);
bool isFullCollector(Object* collector);
inline heap::CollectionTotals totalsOf(Object* collector) {
  return isFullCollector(collector) ? heap::fullCollections() : heap::youngCollections();
}

// These make a MemoryUsage.
Result<Object*> heapUsage(size_t used, size_t committed);
Result<Object*> metadataUsage(size_t used);

} // namespace jaot::memoryBeans
