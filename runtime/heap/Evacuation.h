// Emptying sparse old blocks, a few in each young pause.
//
// The blocks are chosen after a sweep and put in groups, which are evacuated from the highest number down. A table has,
// for each card, the highest group that it may point into. When that group's turn comes the card is scanned as if it
// were dirty, and that enters the next group that it points into.
#pragma once

#include "runtime/heap/Blocks.h"

namespace jaot::heap::evacuation {

inline Group& groupAt(uintptr_t address) { return reinterpret_cast<Group*>(table::kGroups)[address >> kBlockShift]; }
inline Group& rememberedAt(uintptr_t address) {
  return reinterpret_cast<Group*>(table::kRememberedGroups)[address >> kCardShift];
}

/// For a slot that points to `target` in an old block: whether that is to be evacuated without the slot.
/// The image needs no entries, since all of its cards that lead out of it are scanned.
inline bool mustRemember(const Ref* slot, uintptr_t target) {
  return std::min(
      {groupAt(target) != 0, blockStart(addressOf(slot)) != blockStart(target), addressOf(slot) >= kHeapBase});
}

inline void remember(const Ref* slot, uintptr_t target) {
  Group group = groupAt(target);
  uintptr_t address = addressOf(slot);
  std::atomic_ref entry(rememberedAt(address));
  for (Group known = entry.load(std::memory_order_relaxed); known < group;)
    if (entry.compare_exchange_weak(known, group, std::memory_order_relaxed)) break;
}

/// A block's cards that may point into `group` or a higher one. Their entries are cleared.
uint64_t takeRemembered(uintptr_t block, Group group);

struct Candidate {
  uint16_t liveBytes;
  uintptr_t block;
  auto operator<=>(const Candidate&) const = default;
};

/// Whether a block with so much alive is worth offering to `plan`.
bool isSparse(size_t liveBytes);
/// Groups the best of these, which are sorted, and returns how many bytes their evacuation will free; 0 if none is
/// worth it. From then on young collections must `remember` every slot that they scan.
size_t plan(std::span<const Candidate> candidates);
/// Remembers the slots of a few more old objects, while the program runs. False once all have been.
bool rememberSome();

/// The share of one pause.
struct Batch {
  std::vector<uintptr_t> blocks;
  Group lowest = 0;
  /// In the units of `sizing::workOf`.
  size_t work = 0;
};

/// At least one group, and more within `work`. Their blocks become Space::Sparse.
Batch take(size_t work);
bool isDone();
void abandon();

} // namespace jaot::heap::evacuation
