// Soft, weak, final and phantom references, and the list on which the Reference Handler receives the cleared ones.
#pragma once

#include "runtime/heap/Shape.h"

namespace jaot::heap {

/// What settling references needs of a collection, or of a cycle of marking.
class Liveness {
public:
  /// The new address of an object that has been reached or is not collected; else null.
  virtual Object* survivor(Object* object) const = 0;
  /// Keeps a slot's object alive. What it refers to follows in `drain`.
  virtual void enqueue(Ref* slot) = 0;
  virtual void drain() = 0;

protected:
  ~Liveness() = default;
};

/// The java.lang.ref.Reference objects that one collection meets.
class References {
public:
  enum class SoftPolicy : uint8_t { KeepAll, KeepRecent, ClearAll };
  References(SoftPolicy softPolicy, size_t liveBytes) : softPolicy_(softPolicy), liveBytes_(liveBytes) {}

  /// False if a Reference's referent is to be traced like any other field.
  bool isWeak(Object* reference);
  /// The same, and if it is weak notes the live Reference, at its new address. It may be noted again.
  bool discover(Object* reference);
  /// Once everything strongly reachable has been traced, settles the referents from the strongest kind down.
  void process(Liveness& tracer);
  bool keptSoftReferents() const { return keptSoftReferents_; }

private:
  bool keepsSoftReferent(Object* reference) const;

  SoftPolicy softPolicy_;
  size_t liveBytes_;
  bool isResurrecting_ = false, keptSoftReferents_ = false;
  std::vector<Object*> weak_, final_, phantom_;
};

namespace pendingReferences {

bool exist();
/// Returns the list, linked through Reference.discovered, and empties it.
Object* take();
void await();
/// After a pause: wakes the Reference Handler if there is work. May run Java code.
void announce();

} // namespace pendingReferences
} // namespace jaot::heap
