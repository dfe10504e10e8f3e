// For a RootSet that can be large: which of its slots a young collection must visit.
#pragma once

#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/SlotList.h"

#include <vector>

namespace jaot::heap {

/// `Slot` is Ref or Object*. The RootSet's own lock guards the list.
template <class Slot> class YoungSlots {
public:
  /// After a store. A slot may be noted again, as when it is used anew.
  void note(Slot& slot) {
    if (isYoung(objectIn(slot))) slots_.add(&slot);
  }
  /// For when the slots themselves move.
  void clear() { slots_.slots.clear(); }

  /// In a young collection, updates the slots. In any other scan it returns false, and all of the set must be visited.
  bool scan(RootSet::Visitor visit) {
    if (!visit.ignoresOld) return false;
    slots_.deduplicate();
    for (Slot* slot : slots_.slots)
      if (Object* object = objectIn(*slot)) *slot = visit(object);
    return true;
  }
  /// Once a collection has finished.
  void forgetOld() {
    std::erase_if(slots_.slots, [](const Slot* slot) { return !isYoung(objectIn(*slot)); });
  }

private:
  static Object* objectIn(Ref slot) { return slot.get(); }
  static Object* objectIn(Object* slot) { return slot; }

  SlotList<Slot> slots_;
};

} // namespace jaot::heap
