#include "runtime/heap/DirtyCards.h"

#include "runtime/heap/Evacuation.h"

namespace jaot::heap {
namespace {

/// A card can be left dirty by an object that has gone since.
uint64_t withOldLargeObjects(uintptr_t block, uint64_t cards) {
  for (uintptr_t page = block; page < block + kBlockSize; page += kPageSize) {
    uint64_t cardsOfPage = cards & linesOf(page, kPageSize);
    Object* object = cardsOfPage ? large::find(page) : nullptr;
    if (!object || isYoung(object)) cards &= ~cardsOfPage;
  }
  return cards;
}

} // namespace

DirtyCards::DirtyCards(Group evacuated) {
  auto takeRange = [&](uintptr_t start, uintptr_t end, bool isLarge) {
    for (uintptr_t block = start; block < end; block += kBlockSize) {
      if (isLarge ? spaceAt(block) != Space::Large : !hasOldLines(spaceAt(block))) continue;
      uint64_t cards = cardsAtLeast(cardOf(block), kDirtyCard);
      if (cards) std::fill_n(cardOf(block), kLinesPerBlock, 0);
      if (evacuated) cards |= evacuation::takeRemembered(block, evacuated);
      if (!cards) continue;
      cards = isLarge ? withOldLargeObjects(block, cards) : cards & blockAt(block).usedLines;
      if (cards) rows_.push_back({block, cards});
      count_ += std::popcount(cards);
    }
  };
  takeRange(reservation::bottom(), blocks::end(), /*isLarge=*/false);
  if (!large::oldWithReferences().empty()) takeRange(large::bottom(), reservation::top(), /*isLarge=*/true);
}

std::span<const DirtyCards::Row> DirtyCards::claim() {
  // An estimate: few enough to balance the workers, and enough that they rarely meet here.
  constexpr size_t kRowsAtOnce = 64;
  if (!hasUnclaimed()) return {};
  size_t first = std::min(next_.fetch_add(kRowsAtOnce, std::memory_order_relaxed), rows_.size());
  return std::span(rows_).subspan(first, std::min(kRowsAtOnce, rows_.size() - first));
}

} // namespace jaot::heap
