#include "runtime/heap/Regions.h"

#include "runtime/heap/Sizing.h"

namespace jaot::heap {
namespace {

/// Held to open or close a region.
constinit Mutex refillLock{"region refill"};
/// No block below this has free lines.
uintptr_t firstWithHoles = kHeapEnd;
size_t freeLineCount = 0, roomyLineCount = 0;

size_t roomyLinesIn(uint64_t lines) { return isRoomy(lines) ? std::popcount(lines) : 0; }

void setFreeLines(uintptr_t block, uint64_t lines) {
  uint64_t before = std::exchange(blockAt(block).freeLines, lines);
  freeLineCount += std::popcount(lines) - std::popcount(before);
  roomyLineCount += roomyLinesIn(lines) - roomyLinesIn(before);
  if (lines) firstWithHoles = std::min(firstWithHoles, block);
}

} // namespace

bool Region::openHole() {
  if (laterLines_) {
    ASSERT(end_ - top_ < kLineSize);
    account();
  } else {
    std::lock_guard guard(refillLock);
    if (!freeLineCount) return false;
    while (!blockAt(firstWithHoles).freeLines) firstWithHoles += kBlockSize;
    reopen(firstWithHoles, 0);
    laterLines_ = blockAt(start_).freeLines;
    withdrawFreeLines(start_);
  }
  auto [start, size] = firstRun(blockStart(start_), laterLines_);
  laterLines_ &= ~linesOf(start, size);
  start_ = top_ = start;
  end_ = start + size;
  return true;
}

bool Region::openBlock(Space space, size_t limit) {
  std::lock_guard guard(refillLock);
  uintptr_t block = footprint() + kBlockSize <= limit ? blocks::acquire(space) : 0;
  if (block) reopen(block, kBlockSize);
  return block;
}

void Region::close() {
  std::lock_guard guard(refillLock);
  reopen(0, 0);
}

void Region::account() {
  if (top_ == start_) return;
  noteLiveAtomically(start_, linesOf(start_, top_ - start_), top_ - start_);
  if (spaceAt(start_) == Space::Old) oldBytes_ += top_ - start_;
  if (marks_) markAll(start_, top_);
}

void Region::reopen(uintptr_t start, size_t size) {
  ASSERT(refillLock.isHeld() && mayChangeSpaces());
  account();
  blocks::oldBytes += std::exchange(oldBytes_, 0);
  uint64_t unused = std::exchange(laterLines_, 0);
  if (uintptr_t rest = alignUp(top_, kLineSize); rest < end_) unused |= linesOf(rest, end_ - rest);
  if (unused && spaceAt(start_) == Space::Old) setFreeLines(blockStart(start_), blockAt(start_).freeLines | unused);
  start_ = top_ = start;
  end_ = start + size;
  if (size) blockAt(start).hasStarts = true;
}

bool Region::takeBack(uintptr_t address, size_t size) {
  if (address < start_ || address + size != top_) return false;
  top_ = address;
  return true;
}

void OldAllocator::takeBack(uintptr_t address, size_t size) {
  if (!hole_.takeBack(address, size)) overflow_.takeBack(address, size);
}

uintptr_t OldAllocator::allocateSlowly(size_t size, size_t limit) {
  if (size <= kLineSize) {
    if (hole_.openHole() || hole_.openBlock(Space::Old, limit)) return hole_.allocate(size);
    return overflow_.allocate(size);
  }
  if (uintptr_t address = overflow_.allocate(size)) return address;
  // Searching for a long hole would be slow.
  return size <= kBlockSize && overflow_.openBlock(Space::Old, limit) ? overflow_.allocate(size) : 0;
}

void OldAllocator::close() {
  hole_.close();
  overflow_.close();
}

void offerFreeLines(uintptr_t block) {
  uint64_t lines = ~blockAt(block).usedLines;
  setFreeLines(block, lines);
  for (; lines; lines &= lines - 1) poison(block + std::countr_zero(lines) * kLineSize, kLineSize);
}

size_t freeLineBytes() { return freeLineCount * kLineSize; }
size_t roomyLineBytes() { return roomyLineCount * kLineSize; }

void withdrawFreeLines(uintptr_t block) { setFreeLines(block, 0); }

} // namespace jaot::heap
