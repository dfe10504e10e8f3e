#include "runtime/heap/Recycling.h"

#include "runtime/heap/Regions.h"
#include "runtime/heap/Sizing.h"

namespace jaot::heap::recycling {
namespace {

/// An estimate. Less than this is soon filled by promotion.
constexpr size_t kLeastPreferred = 8 * kMiB;

[[clang::no_destroy]] constinit std::vector<uintptr_t> recycled;
/// The lines of the last of those that have not been handed out.
uint64_t remainingLines = 0;
/// Promotion fills holes from the bottom, so this search goes down. 0 before it has started.
uintptr_t searchEnd = 0;
bool usesAllHoles = false;

void open(uintptr_t start) {
  Block& block = blockAt(start);
  remainingLines = block.freeLines;
  withdrawFreeLines(start);
  if (!block.wasRecycled) std::fill_n(&lineSaltAt(start), kLinesPerBlock, 0);
  // Other threads hash and mark the block's old objects meanwhile.
  std::atomic_ref(block.wasRecycled).store(true, std::memory_order_release);
  block.hasStarts = false;
  spaceAt(start) = Space::Recycled;
  recycled.push_back(start);
}

bool openNext() {
  size_t available = usesAllHoles ? freeLineBytes() : roomyLineBytes();
  // Holes are worth starting on only if they put off the next collection for a while. The 32nd is an estimate.
  bool isWorthwhile = !recycled.empty() || recycling::isPreferred() || available > maxBytes() / 32;
  if (!available || !isWorthwhile) return false;
  // Copying may have taken blocks beyond the limit.
  if (excessOf(footprint(), freeLineBytes()) + kBlockSize > maxBytes()) return false;
  if (!searchEnd) searchEnd = blocks::end();
  while (searchEnd > reservation::bottom()) {
    searchEnd -= kBlockSize;
    uint64_t lines = blockAt(searchEnd).freeLines;
    if (usesAllHoles ? lines != 0 : isRoomy(lines)) return open(searchEnd), true;
  }
  return false;
}

} // namespace

bool isPreferred() { return remainingLines || roomyLineBytes() > std::max(blocks::usedBytes() / 4, kLeastPreferred); }

void useAllHoles() {
  usesAllHoles = true;
  searchEnd = 0;
}

std::span<char> take(size_t least, size_t wanted, bool maySkip) {
  ASSERT(mayChangeSpaces());
  while (remainingLines || openNext()) {
    auto [start, size] = firstRun(recycled.back(), remainingLines);
    size = std::min(size, alignUp(wanted, kLineSize));
    if (size < least && !maySkip) return {};
    remainingLines &= ~linesOf(start, size);
    if (size < least) continue;
    blockAt(start).edenLines |= linesOf(start, size);
    for (uintptr_t line = start; line < start + size; line += kLineSize) ++lineSaltAt(line);
    return {objectAt(start)->at<char>(0), size};
  }
  return {};
}

std::vector<uintptr_t> finish() {
  ASSERT(threads::isWorldStopped());
  remainingLines = searchEnd = 0;
  usesAllHoles = false;
  return std::exchange(recycled, {});
}

} // namespace jaot::heap::recycling
