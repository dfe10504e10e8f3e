// Finds the live objects of one collection. It starts on one thread, and wakes more workers if the work proves long.
#pragma once

#include "runtime/heap/Worker.h"

namespace jaot::heap {

class Tracer {
public:
  /// `owners` is null unless classes may be unloaded.
  Tracer(bool isFull, References& references, OwnerTracer* owners);

  /// Keeps an object alive where it is. All pinning comes before anything else.
  void pin(Object* object) { leader_.pin(object); }
  /// Keeps an object alive, and returns its new address. What it refers to follows in `drain`.
  Object* trace(Object* object) { return leader_.trace(object); }
  /// The same for a slot in the heap. Its card is made dirty if it ends up pointing to a young object.
  void enqueue(Ref* slot) { leader_.enqueue(slot); }
  void drain();
  /// Drains only once a batch of slots is waiting: enough for their prefetches to overlap or, if there are other
  /// workers, enough to share. Both sizes are estimates.
  void drainBatch() {
    constexpr size_t kBatch = 32, kSharedBatch = 16'384;
    if (leader_.waiting() >= (slotsAlone_ ? kBatch : kSharedBatch)) drain();
  }

  /// The new address of an object that has been reached or is not collected; else null.
  Object* survivor(Object* object) const;

  /// Ends the tracing, and brings the blocks' marks and counts up to date.
  void finish(CollectionSummary& summary);

private:
  void drainSlots();

  Tracing tracing_;
  Worker leader_;
  std::optional<Worker> helpers_[workerPool::kMostWorkers - 1];
  /// How many more slots are traced before other workers are woken.
  size_t slotsAlone_;
};

} // namespace jaot::heap
