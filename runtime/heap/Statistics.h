// The collector's counters, for the management interface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace jaot::heap {

struct CollectionRecord {
  /// Numbers the collections of both kinds, from 0.
  int64_t id = -1;
  bool isFull = false;
  /// What a young collection did for the old space, as in "Remark"; or empty.
  std::string_view extra;
  std::string_view cause;
  unsigned workers = 1;
  /// By CLOCK_MONOTONIC.
  int64_t start = 0, end = 0;
  size_t usedBefore = 0, usedAfter = 0, committedBefore = 0, committedAfter = 0;
};

struct CollectionTotals {
  int64_t count = 0, nanoseconds = 0;
  CollectionRecord last;
};

CollectionTotals youngCollections();
CollectionTotals fullCollections();

const CollectionRecord& latestCollection();

/// The names of the two collectors.
constexpr std::string_view kYoungCollector = "jaot Young", kFullCollector = "jaot Full";

size_t peakUsedBytes();
void resetPeakUsedBytes();
size_t usedBytesAfterLastCollection();

} // namespace jaot::heap
