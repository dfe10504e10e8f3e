// How large the heap's parts may grow, and so when to collect what.
#pragma once

#include "runtime/heap/LargeObjects.h"

namespace jaot::heap {

/// What counts against -Xmx: every block and large object in use.
inline size_t footprint() { return blocks::usedBytes() + large::usedBytes(); }

struct CollectionSummary {
  bool isFull = false;
  /// Whether clearing soft references might have freed more.
  bool keptSoftReferents = false;
  /// How many threads took part in tracing.
  unsigned workers = 0;
  /// Nanoseconds.
  int64_t start = 0, end = 0;
  /// The bytes in survivor blocks before, and how many of those were still alive.
  size_t agedBytes = 0, agedLiveBytes = 0;
  /// Afterwards: the bytes of objects in each generation, and the footprint of the old one.
  size_t youngBytes = 0, oldBytes = 0, oldFootprint = 0;
};

namespace sizing {

void initialize();
int64_t nanoseconds();

/// Whether -Xmx has room for so many more bytes.
bool hasRoomFor(size_t bytes);
/// How much may be allocated between two collections.
size_t nurseryBytes();
/// How much the next young collection may keep young.
size_t survivorBytes();
/// The footprint that the heap is expected to reach before the next full collection.
size_t targetBytes();
bool wantsFullCollection();

void adapt(const CollectionSummary& summary);

} // namespace sizing
} // namespace jaot::heap
