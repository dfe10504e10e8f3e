// The collector's counters, for the management interface.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jaot::heap {

struct CollectionTotals {
  int64_t count = 0, nanoseconds = 0;
};

CollectionTotals youngCollections();
CollectionTotals fullCollections();

size_t peakUsedBytes();
void resetPeakUsedBytes();
size_t usedBytesAfterLastCollection();

} // namespace jaot::heap
