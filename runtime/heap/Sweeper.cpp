#include "runtime/heap/Sweeper.h"

#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/Regions.h"

namespace jaot::heap {
namespace {

/// How far into a block an object from an earlier one reaches.
size_t overhangInto(uintptr_t block) {
  Object* object = hasOldLines(spaceAt(block - 1)) && !isStart(block) ? blocks::lastStartUpTo(block - 1) : nullptr;
  return object ? std::min(excessOf(addressOf(object) + sizeOf(object), block), kBlockSize) : 0;
}

} // namespace

Sweeper::Sweeper() {
  ASSERT(threads::isWorldStopped());
  for (uintptr_t block : blocks::young()) markAll(block, block + kBlockSize);
  std::swap(table::starts, table::marks);
  large::endCycle();
}

void Sweeper::sweepBlock(uintptr_t start) {
  size_t overhang = overhangInto(start), bytes = overhang;
  uint64_t lines = overhang ? linesOf(start, overhang) : 0;
  bool isStraddled = overhang;
  forEachObjectInBlock(start, [&](Object* object) {
    size_t size = std::min(sizeOf(object), start + kBlockSize - addressOf(object));
    lines |= linesOf(addressOf(object), size);
    bytes += size;
    isStraddled |= size < sizeOf(object);
  });
  // Blocks that share an object could only be emptied together.
  if (lines && !isStraddled && evacuation::isSparse(bytes))
    candidates_.push_back({static_cast<uint16_t>(bytes), start});

  std::lock_guard guard(allocationLock);
  Block& block = blockAt(start);
  blocks::oldBytes += bytes - std::exchange(block.liveBytes, bytes);
  block.usedLines = lines;
  if (spaceAt(start) == Space::Recycled) return;
  if (lines) return offerFreeLines(start);
  withdrawFreeLines(start);
  blocks::release(start);
}

bool Sweeper::sweepSome() {
  if (next_ < end_) {
    uintptr_t block = std::exchange(next_, next_ + kBlockSize);
    std::fill_n(&marksAt(block), kLinesPerBlock, 0);
    if (hasOldLines(spaceAt(block))) sweepBlock(block);
    return true;
  }
  std::lock_guard guard(allocationLock);
  return large::sweepSome();
}

} // namespace jaot::heap
