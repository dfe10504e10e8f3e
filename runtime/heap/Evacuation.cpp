#include "runtime/heap/Evacuation.h"

#include "runtime/base/Options.h"
#include "runtime/heap/DirtyCards.h"
#include "runtime/heap/Regions.h"
#include "runtime/heap/Sizing.h"

#include <ranges>

namespace jaot::heap::evacuation {
namespace {

// These are estimates.
constexpr size_t kMostGroups = UINT8_MAX;
/// The live bytes of a group. The most take about a quarter of the pause goal to move.
constexpr size_t kSmallestGroup = 128 * kKiB, kLargestGroupPerMilli = 100 * kKiB;
/// A block that more slots point into stays, for it would take too long to update them.
constexpr uint16_t kMostIncoming = 4096;

/// The last has the highest number, and the sparsest blocks.
[[clang::no_destroy]] constinit std::vector<std::vector<uintptr_t>> groups;

/// How far `rememberSome` has come: through the blocks, and then through the large objects.
struct Walk {
  uintptr_t block = 0, blocksEnd = 0;
  size_t largeIndex = 0, largeOffset = 0;
} walk;

void rememberAndCount(const Ref* slot) {
  auto target = addressOf(slot->load());
  if (spaceAt(target) != Space::Old || !mustRemember(slot, target)) return;
  remember(slot, target);
  if (++blockAt(target).incoming < kMostIncoming) return;
  std::lock_guard guard(allocationLock);
  groupAt(target) = 0;
  offerFreeLines(blockStart(target));
}

size_t workOf(std::span<const uintptr_t> group) {
  size_t work = 0;
  for (uintptr_t block : group)
    if (groupAt(block)) work += sizing::workOf(blockAt(block).incoming, blockAt(block).liveBytes);
  return work;
}

} // namespace

uint64_t takeRemembered(uintptr_t block, Group group) {
  uint64_t cards = cardsAtLeast(&rememberedAt(block), group);
  for (uint64_t bits = cards; bits; bits &= bits - 1) rememberedAt(block + std::countr_zero(bits) * kCardSize) = 0;
  return cards;
}

bool isSparse(size_t liveBytes) { return liveBytes <= kBlockSize / 8 * 5 || vmOptions.stressesMarking; }

size_t plan(std::span<const Candidate> candidates) {
  ASSERT(groups.empty() && mayChangeSpaces());
  const size_t mostBytes = kMostGroups * kLargestGroupPerMilli * vmOptions.pauseGoalMillis;
  // The free lines of the chosen blocks cannot be used meanwhile, so they must be only a part of the room.
  size_t spareLines = sizing::oldRoom() / 2 / kLineSize, liveBytes = 0;
  std::vector<uintptr_t> chosen;
  for (auto [sweptBytes, start] : candidates) {
    const Block& block = blockAt(start);
    size_t freeLines = std::popcount(block.freeLines);
    if (liveBytes >= mostBytes) break;
    if (spaceAt(start) != Space::Old || block.holds || !isSparse(block.liveBytes) || freeLines > spareLines) continue;
    spareLines -= freeLines;
    liveBytes += block.liveBytes;
    chosen.push_back(start);
  }
  size_t gain = chosen.size() * kBlockSize - liveBytes;
  // Finding the references means a walk of the whole old space, which a small gain does not repay.
  if (!gain || (gain < std::min(blocks::usedBytes() / 16, mostBytes / 2) && !vmOptions.stressesMarking)) return 0;

  size_t groupBytes = std::max(liveBytes / kMostGroups + 1, kSmallestGroup), room = 0;
  for (uintptr_t block : chosen | std::views::reverse) {
    if (!room) groups.emplace_back(), room = groupBytes;
    room = excessOf(room, blockAt(block).liveBytes);
    groups.back().push_back(block);
    groupAt(block) = groups.size();
    blockAt(block).incoming = 0;
    withdrawFreeLines(block);
  }
  walk = {.block = reservation::bottom(), .blocksEnd = blocks::end()};
  return gain;
}

bool rememberSome() {
  if (walk.block < walk.blocksEnd) {
    uintptr_t block = std::exchange(walk.block, walk.block + kBlockSize);
    if (hasOldLines(spaceAt(block)))
      forEachObjectInBlock(
          block, [](Object* object) { forEachSlot(object, [](const Ref* slot) { rememberAndCount(slot); }); });
    return true;
  }
  if (walk.largeIndex == large::oldWithReferences().size()) return false;
  Object* object = large::oldWithReferences()[walk.largeIndex];
  uintptr_t start = addressOf(object) + walk.largeOffset;
  forEachSlotWithin(object, start, start + kBlockSize, rememberAndCount);
  walk.largeOffset += kBlockSize;
  if (walk.largeOffset >= baseSize(object)) ++walk.largeIndex, walk.largeOffset = 0;
  return true;
}

Batch take(size_t work) {
  ASSERT(threads::isWorldStopped());
  Batch batch;
  for (size_t room = excessOf(maxBytes(), footprint()) / 2; !groups.empty(); groups.pop_back()) {
    size_t more = workOf(groups.back());
    if (batch.lowest && (batch.work + more > work || !room)) break;
    batch.work += more;
    batch.lowest = groups.size();
    for (uintptr_t block : groups.back()) {
      if (!std::exchange(groupAt(block), 0)) continue;
      if (blockAt(block).holds) {
        offerFreeLines(block);
        continue;
      }
      spaceAt(block) = Space::Sparse;
      room = excessOf(room, blockAt(block).liveBytes);
      batch.blocks.push_back(block);
    }
  }
  return batch;
}

bool isDone() { return groups.empty(); }

void abandon() {
  for (const std::vector<uintptr_t>& group : std::exchange(groups, {}))
    for (uintptr_t block : group) groupAt(block) = 0;
}

} // namespace jaot::heap::evacuation
