// Soft, weak, final and phantom references, and the list on which the Reference Handler receives the cleared ones.
#pragma once

#include "runtime/heap/Shape.h"

namespace jaot::heap {

class Tracer;

/// The java.lang.ref.Reference objects that one collection meets.
class References {
public:
  enum class SoftPolicy : uint8_t { KeepAll, KeepRecent, ClearAll };
  References(SoftPolicy softPolicy, size_t liveBytes) : softPolicy_(softPolicy), liveBytes_(liveBytes) {}

  /// Notes a live Reference, at its new address. False if its referent is to be traced like any other field.
  bool discover(Object* reference);
  /// Once everything strongly reachable has been traced, settles the referents from the strongest kind down.
  void process(Tracer& tracer);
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
