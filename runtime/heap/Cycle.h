// Collecting the old space beside the program: marking, sweeping, and evacuating sparse blocks.
//
// One thread of the VM's own does the work in short steps, and stops at safepoints like any other. Each phase that
// needs a pause starts or ends in a young one, which only an allocating thread brings about.
#pragma once

#include "runtime/heap/Evacuation.h"
#include "runtime/heap/Marker.h"
#include "runtime/heap/Sizing.h"

namespace jaot::heap::cycle {

/// Whether the old space is left to cycles, so that a full collection is the last resort.
bool looksAfterOldSpace();
bool isMarking();
/// Asks for a cycle to start soon. False if there can be none.
bool request();
/// How many times marking has been completed, or overtaken by a full collection, once the next cycle has done so.
uint32_t markingsAfterNext();
uint32_t markings();

/// Whether a young collection should come at once, though the nursery is not full.
bool wantsPause();
/// Blocks while the collector's thread is busy. It may return early.
void awaitThread();
/// Before an allocation: holds the thread back for a moment if the old space is filling before the cycle can free any.
void pace();

/// What a young collection does for the old space. It is made before the collection reads anything.
class YoungPause {
public:
  YoungPause();

  /// Null unless the old space is being marked.
  Marker* marker() const;
  /// Whether blocks will still wait to be evacuated afterwards.
  bool remembers() const;
  const evacuation::Batch& batch() const { return batch_; }

  /// Once the young blocks are swept. Returns the name of what the pause did, or nothing.
  std::string_view finish(const CollectionSummary& summary, std::span<const MarkingWork> work);

private:
  evacuation::Batch batch_;
  bool hasStarted_ = false, hasShadedRoots_ = false;
};

/// Before a full collection.
void abandon();

} // namespace jaot::heap::cycle
