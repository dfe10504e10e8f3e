#include "runtime/heap/Reservation.h"

#include "runtime/heap/Blocks.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Placement.h"

#include <sys/mman.h>

namespace jaot::heap {
namespace {

/// How much becomes writable at once. It must be a multiple of a huge page; four of them is an estimate.
constexpr size_t kStep = 8 * kMiB;

struct Range {
  uintptr_t start, end;
  size_t size() const { return end - start; }
};

/// Has an entry of `entryBytes` for each `span` of the heap.
struct SideTable {
  uintptr_t base;
  size_t span, entryBytes;

  Range pagesFor(Range heap) const {
    return {(base + heap.start / span * entryBytes) & -kPageSize,
            alignUp(base + heap.end / span * entryBytes, kPageSize)};
  }
};

SideTable cardTable() { return {cardTableBase, kCardSize, 1}; }

constexpr SideTable kFirstBitmap{table::kFirstBitmap, kLineSize, sizeof(uint64_t)},
    kSecondBitmap{table::kSecondBitmap, kLineSize, sizeof(uint64_t)};
constexpr SideTable kOtherTables[] = {kFirstBitmap,
                                      kSecondBitmap,
                                      {table::kBlocks, kBlockSize, sizeof(Block)},
                                      {table::kLargePages, kPageSize, sizeof(Ref)},
                                      {table::kGroups, kBlockSize, sizeof(Group)},
                                      {table::kRememberedGroups, kCardSize, sizeof(Group)},
                                      {table::kLineSalts, kLineSize, sizeof(uint16_t)}};

uintptr_t heapBottom = 0, heapTop = 0;
/// What cannot be written. It is empty once the two ends have met.
Range gap;

uintptr_t chooseTop() {
  // Negative integers on a stack look like references to the very top, so only the largest heaps use it.
  uintptr_t usualTop = uintptr_t{0xe900'0000} << referenceShift;
  uintptr_t top =
      limits::areGiven() && limits::copyLimit() > usualTop - kHeapBase ? heapEndFor(referenceShift) - kStep : usualTop;
  return kHeapBase + alignUp(std::min(top - kHeapBase, limits::addressBytes()), kStep);
}

uintptr_t chooseBottom() {
  // Twice the limit leaves large objects as many spare addresses as the heap has bytes.
  size_t needed = std::min(2 * limits::upperBound(), heapTop - kHeapBase);
  return placement::chooseBottom(placement::nativeRanges(), heapTop - needed);
}

bool commitWithTables(Range range) {
  auto commitTable = [&](const SideTable& table) {
    Range pages = table.pagesFor(range);
    return commitSpace(pages.start, pages.size());
  };
  return commitTable(cardTable()) && std::ranges::all_of(kOtherTables, commitTable) &&
         commitSpace(range.start, range.size());
}

} // namespace

void reservation::initialize() {
  heapTop = chooseTop();
  heapBottom = chooseBottom();
  gap = {heapBottom, heapTop};
  const Range whole{kHeapBase, heapTop};
  reserveSpace(kImageHeapBase, heapTop + 2 * kPageSize - kImageHeapBase, PROT_READ);
  reserveSpace(table::kSpaces, table::kBlocks - table::kSpaces, PROT_READ | PROT_WRITE);
  for (const SideTable& table : kOtherTables)
    reserveSpace(table.pagesFor(whole).start, table.pagesFor(whole).size(), PROT_READ);
  // The image's cards come first.
  uintptr_t heapCards = cardTable().pagesFor(whole).start;
  reserveSpace(cardTableBase, heapCards - cardTableBase, PROT_READ | PROT_WRITE);
  reserveSpace(heapCards, cardTable().pagesFor(whole).size(), PROT_READ);
  if (cardTableBase != kHeapTopWord) reserveSpace(kHeapTopWord, kPageSize, PROT_READ | PROT_WRITE);
  *reinterpret_cast<Ref*>(kHeapTopWord) = objectAt(heapTop);
}

uintptr_t reservation::bottom() { return heapBottom; }
uintptr_t reservation::top() { return heapTop; }

bool reservation::commit(uintptr_t start, uintptr_t end) {
  ASSERT(mayChangeSpaces());
  Range part{std::max(gap.start, start & -kStep), std::min(gap.end, alignUp(end, kStep))};
  if (part.start >= part.end) return true;
  if (!commitWithTables(part)) return false;
  gap = part.start == gap.start ? Range{part.end, gap.end} : Range{gap.start, part.start};
  return true;
}

void reservation::uncommitFreeBlocks() {
  ASSERT(mayChangeSpaces());
  auto isUnused = [](uintptr_t block) { return spaceAt(block) == Space::None && !blockAt(block).isResident; };
  Range unused = gap;
  while (unused.start > heapBottom && isUnused(unused.start - kBlockSize)) unused.start -= kBlockSize;
  while (unused.end < heapTop && isUnused(unused.end)) unused.end += kBlockSize;
  gap = {alignUp(unused.start, kStep), unused.end & -kStep};
  mprotect(objectAt(gap.start), gap.size(), PROT_READ);
}

void reservation::useHugePages() {
  ASSERT(mayChangeSpaces());
  static bool isAsked = false;
  if (!std::exchange(isAsked, true)) madvise(objectAt(heapBottom), heapTop - heapBottom, MADV_HUGEPAGE);
}

void reservation::useHugePagesForTables() {
  ASSERT(mayChangeSpaces());
  static bool isAsked = false;
  if (std::exchange(isAsked, true)) return;
  for (const SideTable& table : {cardTable(), kFirstBitmap, kSecondBitmap}) {
    Range pages = table.pagesFor({heapBottom, heapTop});
    madvise(objectAt(pages.start), pages.size(), MADV_HUGEPAGE);
  }
}

} // namespace jaot::heap
