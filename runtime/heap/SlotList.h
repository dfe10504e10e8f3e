#pragma once

#include <algorithm>
#include <vector>

namespace jaot::heap {

/// A set that is cheap to add to. It may hold repeats, but never more of them than it has members.
template <class Slot> class SlotList {
public:
  void add(Slot* slot) {
    slots.push_back(slot);
    if (slots.size() > deduplicateAt_) deduplicate();
  }
  void deduplicate() {
    std::ranges::sort(slots);
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    deduplicateAt_ = std::max(kFirstLimit, 2 * slots.size());
  }

  std::vector<Slot*> slots;

private:
  /// An estimate, large enough that short runs never sort.
  static constexpr size_t kFirstLimit = 4096;
  size_t deduplicateAt_ = kFirstLimit;
};

} // namespace jaot::heap
