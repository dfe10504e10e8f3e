// Finds the live objects of the old space while the program runs, by incremental update.
//
// The marker follows only references to old objects. It can miss one that the program stores in an object that it has
// already scanned, but that store dirties a card. So each young collection shades what the dirty cards of marked
// objects point to, and what every object that it keeps points to; what it promotes is marked. Marking is complete if,
// in a pause that has also shaded the roots, no work is left.
#pragma once

#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/DelayLine.h"
#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/References.h"

#include <deque>
#include <set>

namespace jaot::heap {

/// What one worker of a young collection has for the marker.
struct MarkingWork {
  /// Marked, and yet to be scanned.
  std::vector<Ref> shaded;
  /// Reference objects whose referents are old.
  std::vector<Object*> references;
  /// Large, marked, and to be scanned again.
  std::vector<Object*> changedArrays;
};

/// For an old object.
inline bool isReached(const Object* object) {
  if (spaceAt(addressOf(object)) != Space::Large) return isMarked(addressOf(object));
  return LargeHeader::of(object).cycle == large::startedCycle;
}

/// One cycle's marking. Only one thread at a time uses it: the collector's own, or in a pause the one that collects.
class Marker final : Liveness {
public:
  /// `liveBytes` is an estimate, by which soft references age.
  explicit Marker(size_t liveBytes);

  OwnerTracer* owners() const { return owners_.get(); }
  bool isIdle() const { return grey_.empty() && runs_.empty() && unchecked_.empty() && changedArrays_.empty(); }
  /// Until its work first runs out, a pause may name a large array in place of shading what its dirty cards hold. A
  /// hash table is then scanned twice in all, and not a card of it for each store.
  bool takesChangedArrays() const { return takesChangedArrays_; }
  /// Works for some tens of microseconds.
  void markSome();

  // The rest are for pauses.
  /// Before a young collection, which moves the young Reference objects.
  void forgetYoung() { youngReferences_.clear(); }
  void shadeRoots();
  void add(const MarkingWork& work);
  /// After a young collection in a pause that has shaded the roots. Unless the time runs out first, it completes the
  /// marking, settles all that is weak, and returns true.
  bool tryToFinish(int64_t deadline);

private:
  Object* survivor(Object* object) const override { return !isOld(object) || isReached(object) ? object : nullptr; }
  void enqueue(Ref* slot) override { shade(slot); }
  void drain() override { drainUntil(INT64_MAX); }

  bool drainUntil(int64_t deadline);
  void shade(Object* object);
  /// Shades it a few calls later, when its mark has been fetched.
  void shadeSoon(Object* object);
  void shade(const Ref* slot);
  void shade(std::span<Ref> slots);
  void scan(Object* object);
  void discover(Object* reference);
  bool hasUnreachedReferent(Object* reference) const;

  std::unique_ptr<OwnerTracer> owners_;
  References references_;
  /// Not a vector, since one pause would have to copy all of it to grow it.
  std::deque<Ref> grey_;
  /// Empty between calls of `markSome`. The depth is an estimate.
  DelayLine<Object*, 16> toShade_;
  /// What remains of long arrays.
  std::vector<std::span<Ref>> runs_;
  /// Weak Reference objects whose referents had not been reached. The old ones are looked at again when the rest of the
  /// work has run out, which spares the last pause most of them.
  std::vector<Object*> unchecked_, oldReferences_, youngReferences_;
  std::set<Object*> changedArrays_;
  bool takesChangedArrays_ = true, isFinishing_ = false;
};

} // namespace jaot::heap
