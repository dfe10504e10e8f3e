// Collections, from roots to sweep. The world is stopped, and no thread has an allocation buffer.
#pragma once

#include "runtime/heap/Compactor.h"
#include "runtime/heap/Sizing.h"
#include "runtime/heap/Statistics.h"

#include <atomic>

namespace jaot::heap {

/// The footprint of what has been allocated since the last collection.
inline std::atomic<size_t> allocatedBytes = 0;

enum class Collection : uint8_t {
  Young,
  /// Also empties the old blocks that are known to be less than half full.
  Full,
  /// Full, and empties all the old blocks that it has room to. For -XX:GCStressInterval.
  Evacuating,
  /// Full, and clears soft references.
  ClearingSoft,
};

/// `cause` is a string literal, for the log and for tools.
void runCollection(Collection kind, std::string_view cause);
/// Follows a full collection, in the same pause.
void runCompaction(Compaction kind);
/// Frees every object outside the image.
void releaseEverything();

/// After a sweep: lets each StackSet settle the stacks that have been still for long enough.
void settleStacks(CollectionSummary& summary);

const CollectionSummary& lastCollection();

// These count and log a collection. It is the `lastCollection` by the second.
CollectionRecord beginRecord(bool isFull, std::string_view cause);
void endRecord(CollectionRecord record);

/// Ends the process with a description if a header, a reference, a root or a card is wrong.
void verifyHeap(std::string_view when);
/// The same if a trace from the roots finds an old object that concurrent marking, now complete, has not.
void verifyMarking();

} // namespace jaot::heap
