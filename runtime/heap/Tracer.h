// Finds the live objects of one collection. It starts on one thread, and wakes more workers if the work proves long.
#pragma once

#include "runtime/heap/Worker.h"

namespace jaot::heap {

class Tracer final : public Liveness {
public:
  explicit Tracer(Tracing& tracing);

  /// Keeps an object alive where it is. All pinning comes before anything else.
  void pin(Object* object) { leader_.pin(object); }
  /// Keeps an object alive, and returns its new address. What it refers to follows in `drain`.
  Object* trace(Object* object) { return leader_.trace(object); }
  /// The same for a slot in the heap. Its card is made dirty if it ends up pointing to a young object.
  void enqueue(Ref* slot) override { leader_.enqueue(slot); }
  void drain() override;
  Object* survivor(Object* object) const override;

  /// Ends the tracing, and brings the blocks' marks and counts up to date. Returns what the marker is to be given, once
  /// the blocks have been swept.
  std::vector<MarkingWork> finish(CollectionSummary& summary);

private:
  void drainSlots();

  Tracing& tracing_;
  Worker leader_;
  /// Not in place, since a pause must fit in the reserve of a stack, and in what is wiped afterwards.
  std::unique_ptr<Worker> helpers_[workerPool::kMostWorkers - 1];
  /// How many more slots are traced before other workers are woken.
  size_t slotsAlone_;
};

} // namespace jaot::heap
