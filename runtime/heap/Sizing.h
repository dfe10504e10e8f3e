// How large the heap and its old space may grow, and so when to collect what.
#pragma once

#include "runtime/heap/LargeObjects.h"

namespace jaot::heap {

/// What counts against -Xmx: every block and large object in use.
inline size_t footprint() { return blocks::usedBytes() + large::usedBytes(); }

inline size_t oldFootprint() { return blocks::usedBytes() - blocks::young().size() * kBlockSize + large::oldBytes(); }
inline size_t oldBytes() { return blocks::oldBytes + large::oldBytes(); }

inline double shareOf(size_t part, size_t whole) { return static_cast<double>(part) / static_cast<double>(whole + 1); }

struct CollectionSummary {
  bool isFull = false;
  /// Whether clearing soft references might have freed more.
  bool keptSoftReferents = false;
  /// Whether it settled stacks that were roots. Another collection might free those.
  bool hasSettledStacks = false;
  /// How many threads took part in tracing.
  unsigned workers = 0;
  /// Nanoseconds.
  int64_t start = 0, end = 0;
  /// The time for stacks, for the other roots, for tracing, and for settling stacks.
  int64_t stackNanos = 0, rootNanos = 0, tracingNanos = 0, settlingNanos = 0;
  /// Of a young collection: the cards that it scanned, and how much of its work was for evacuating old blocks.
  size_t cards = 0, evacuationWork = 0;
  size_t allocatedBytes = 0, copiedBytes = 0, promotedBytes = 0;
  /// The bytes in survivor blocks before, and how many of those were still alive.
  size_t agedBytes = 0, agedLiveBytes = 0;
  /// Afterwards: the bytes of objects in each generation, and the footprint of the old one.
  size_t youngBytes = 0, oldBytes = 0, oldFootprint = 0;
};

namespace sizing {

void initialize();
/// By CLOCK_MONOTONIC.
int64_t nanoseconds();

/// Whether -Xmx has room for so many more bytes.
bool hasRoomFor(size_t bytes);
/// The footprint that the heap is expected to reach before the next full collection.
size_t targetBytes();
/// Whether a full collection is expected to miss the pause goal.
bool prefersMarking();
bool wantsMarking();
/// `canMark` tells whether concurrent marking is looking after the old space.
bool wantsFullCollection(bool canMark);
/// How much more can be allocated: in free blocks, and in those worth recycling.
size_t youngRoom();
/// How much more can be promoted before a full collection is needed.
size_t oldRoom();

int64_t pauseGoalNanos();
/// Puts tracing in one unit, whose time is measured. The ratio is an estimate.
constexpr size_t workOf(size_t cards, size_t copiedBytes) { return cards + copiedBytes / 64; }
/// The least time that each byte of allocation must take, for marking to end before the old space is full.
double pacingNanosPerByte();

void adapt(const CollectionSummary& summary);
/// After a concurrent sweep. `promotedBytes` were added to `bytesAtStart` during its cycle, and evacuation will free
/// `gain`.
void adaptToSweep(size_t bytesAtStart, size_t promotedBytes, size_t gain);

} // namespace sizing
} // namespace jaot::heap
