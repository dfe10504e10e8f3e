// Finds the live objects of one collection: moves those in blocks that are being emptied, and marks the rest.
#pragma once

#include "runtime/classes/Unloading.h"
#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/References.h"
#include "runtime/heap/Regions.h"

namespace jaot::heap {

class Tracer {
public:
  /// `loaders` is null unless classes may be unloaded.
  Tracer(bool isFull, References& references, unloading::Reachability* loaders);

  /// Keeps an object alive where it is. All pinning comes before anything else.
  void pin(Object* object);
  /// Keeps an object alive, and returns its new address. What it refers to follows in `drain`.
  Object* trace(Object* object);
  /// The same for a slot in the heap. Its card is made dirty if it ends up pointing to a young object.
  void enqueue(Ref* slot) {
    if (spaceOf(*slot) < threshold_) return;
    __builtin_prefetch(slot->get(), 1);
    *stackTop_++ = slot;
  }
  void drain();
  /// Drains once enough slots wait for their prefetches to have overlapped.
  void drainBatch() {
    constexpr ptrdiff_t kBatch = 32;
    if (stackTop_ - stackBase() >= kBatch) drain();
  }

  /// Whether this collection decides the object's fate.
  bool isCollected(Object* object) const;
  /// The new address of an object that has been reached or is not collected; else null.
  Object* survivor(Object* object) const;

  /// Ends the tracing. The blocks then say what they hold.
  void finish();

  size_t agedLiveBytes() const { return agedLiveBytes_; }

private:
  static Ref** stackBase() { return reinterpret_cast<Ref**>(table::kMarkStack); }
  void process(Ref* slot);
  /// Returns the object's new address, and whether it stays young.
  std::pair<Object*, bool> visit(Object* object);
  std::pair<Object*, bool> evacuate(Object* object, Space space);
  uintptr_t allocateSurvivor(size_t size);
  void retain(Object* object);
  void markLarge(Object* object);
  void scan(Object* object);
  void scanSpecial(Object* object);
  void scanRun(std::span<Ref> slots);

  const bool isFull_;
  const Space threshold_;
  const size_t copyLimit_;
  References& references_;
  unloading::Reachability* const loaders_;
  Ref** stackTop_;
  /// What remains of long arrays, which are scanned in pieces to keep the stack short.
  std::vector<std::span<Ref>> pendingRuns_;
  /// Objects that stay in blocks that are being emptied. They have status::kPinned until `finish`.
  std::vector<Object*> retained_;
  Region survivors_;
  OldAllocator old_;
  size_t survivorRoom_, agedLiveBytes_ = 0;
};

} // namespace jaot::heap
