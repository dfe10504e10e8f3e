// The cards of old objects that a young collection must scan. They are listed before anything moves, so that workers
// can share them, and none is in a line that objects are being copied to.
#pragma once

#include "runtime/heap/LargeObjects.h"

namespace jaot::heap {

/// One byte for each card of a block.
using CardRow [[clang::ext_vector_type(kLinesPerBlock)]] = uint8_t;

/// A bit for each of a block's bytes in a table of cards that is at least `least`.
inline uint64_t cardsAtLeast(const uint8_t* row, uint8_t least) {
  using Flags [[clang::ext_vector_type(kLinesPerBlock)]] = bool;
  return std::bit_cast<uint64_t>(__builtin_convertvector(*reinterpret_cast<const CardRow*>(row) >= least, Flags));
}

class DirtyCards {
public:
  struct Row {
    uintptr_t block;
    uint64_t cards;
  };

  /// Takes the dirty cards, and leaves them clean. If `evacuated` is not 0, it adds those that may point into that
  /// group or a higher one.
  explicit DirtyCards(Group evacuated);

  size_t count() const { return count_; }
  bool hasUnclaimed() const { return next_.load(std::memory_order_relaxed) < rows_.size(); }
  /// A few rows for one worker; none at the end.
  std::span<const Row> claim();

private:
  std::vector<Row> rows_;
  size_t count_ = 0;
  std::atomic<size_t> next_ = 0;
};

/// Visits the objects that may have slots in a card of the old space.
template <class Visit> [[gnu::always_inline]] inline void forEachObjectInCard(uintptr_t card, const Visit& visit) {
  if (spaceAt(card) == Space::Large) return visit(large::find(card));
  if (!isStart(card))
    if (Object* straddler = blocks::lastStartUpTo(card)) visit(straddler);
  forEachObjectInLine(card, visit);
}

} // namespace jaot::heap
