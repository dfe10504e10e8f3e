#include "runtime/heap/Blocks.h"

#include "runtime/base/Options.h"
#include "runtime/heap/LargeObjects.h"
#include "runtime/heap/WorkerPool.h"

#include <cstring>
#include <sys/mman.h>

namespace jaot::heap {
namespace {

uintptr_t highWater = 0;
/// No block below this is free.
uintptr_t searchStart = 0;
size_t usedCount = 0, residentFreeCount = 0;
uint32_t acquisitions = 0;
[[clang::no_destroy]] constinit std::vector<uintptr_t> youngBlocks;

/// One call costs less than a fault for each page. The batch is an estimate, and the smallest programs never reach one.
void populateFrom(uintptr_t block) {
  constexpr size_t kBatch = 256 * kKiB;
  if (block % kBatch == 0 && blocks::usedBytes() >= kBatch) madvise(objectAt(block), kBatch, MADV_POPULATE_WRITE);
}

/// While a large heap grows, a spare processor faults in its next pages, so that no pause waits for the kernel.
void prefaultFrom(uintptr_t block) {
  // The first pause that shades objects all over the heap would fault in the whole bitmap.
  marksAt(block) = 0;
  if (block % kHugePageSize) return;
  // An estimate of what one pause promotes at most.
  constexpr size_t kAhead = 16 * kMiB;
  uintptr_t end = block + std::min(kAhead, excessOf(maxBytes(), blocks::usedBytes() + large::usedBytes()));
  if (end <= large::bottom() && reservation::commit(block, end)) workerPool::prefault(block, end);
}

/// The lowest free block, made writable; or 0.
uintptr_t findFree() {
  // The entry for the heap's top is None, and ends the search.
  const Space* first = &spaceAt(searchStart);
  searchStart += (static_cast<const Space*>(rawmemchr(first, static_cast<int>(Space::None))) - first) * kBlockSize;
  if (searchStart == reservation::top() || !reservation::commit(searchStart, searchStart + kBlockSize)) return 0;
  if (searchStart >= highWater) (blocks::usedBytes() < kLargeHeap ? populateFrom : prefaultFrom)(searchStart);
  highWater = std::max(highWater, searchStart + kBlockSize);
  return searchStart;
}

} // namespace

void forEachBlockRun(uintptr_t low, Space space, FunctionRef<void(uintptr_t start, uintptr_t end)> visit) {
  for (uintptr_t end = reservation::top(); end > low;) {
    uintptr_t start = end;
    while (start > low && spaceAt(start - kBlockSize) == space) start -= kBlockSize;
    if (start < end) visit(start, end);
    end = start - kBlockSize;
  }
}

void poison(uintptr_t start, size_t size) {
  constexpr int kPoison = 0xdb;
  if (vmOptions.gcStressInterval) std::memset(static_cast<void*>(objectAt(start)), kPoison, size);
}

void blocks::initialize() { highWater = searchStart = reservation::bottom(); }

uintptr_t blocks::end() { return highWater; }
size_t blocks::usedBytes() { return usedCount * kBlockSize; }
std::vector<uintptr_t>& blocks::young() { return youngBlocks; }

uintptr_t blocks::acquire(Space space) {
  ASSERT(mayChangeSpaces() && space != Space::None && space != Space::Large);
  uintptr_t start = findFree();
  if (!start && large::retreat()) start = findFree();
  if (!start) return 0;
  ++usedCount;
  spaceAt(start) = space;
  Block& block = blockAt(start);
  residentFreeCount -= block.isResident;
  block = {.hashSalt = ++acquisitions, .isResident = block.isResident, .hasStarts = space != Space::Eden};
  if (space == Space::Old)
    cleanCards(start, start + kBlockSize);
  else
    youngBlocks.push_back(start);
  return start;
}

void blocks::release(uintptr_t block) {
  ASSERT(mayChangeSpaces() && spaceAt(block) != Space::None && spaceAt(block) != Space::Large);
  clearStarts(block);
  poison(block, spaceAt(block) == Space::Eden ? blockAt(block).edenBytes : kBlockSize);
  spaceAt(block) = Space::None;
  blockAt(block).isResident = true;
  --usedCount;
  ++residentFreeCount;
  searchStart = std::min(searchStart, block);
}

void blocks::adopt(uintptr_t start, uintptr_t end) {
  ASSERT(mayChangeSpaces());
  std::fill(&spaceAt(start), &spaceAt(end), Space::None);
  searchStart = std::min(searchStart, start);
}

void blocks::trim(size_t keptBytes, size_t mostBytes) {
  ASSERT(mayChangeSpaces());
  keptBytes = std::max(keptBytes, excessOf(residentFreeCount * kBlockSize, mostBytes));
  auto isSpare = [&](uintptr_t block) {
    return residentFreeCount * kBlockSize > keptBytes && spaceAt(block) == Space::None && blockAt(block).isResident;
  };
  for (uintptr_t end = highWater; residentFreeCount * kBlockSize > keptBytes;) {
    uintptr_t start = end;
    for (; isSpare(start - kBlockSize); start -= kBlockSize) {
      blockAt(start - kBlockSize).isResident = false;
      --residentFreeCount;
    }
    discardWholePages(objectAt(start), end - start);
    end = start - kBlockSize;
  }
}

void blocks::retreat() {
  ASSERT(mayChangeSpaces());
  trim(0);
  for (; highWater > reservation::bottom(); highWater -= kBlockSize)
    if (Space space = spaceAt(highWater - kBlockSize); space != Space::None && space != Space::Large) break;
  reservation::uncommitFreeBlocks();
}

void blocks::findStartsUpTo(uintptr_t address) {
  ASSERT(threads::isWorldStopped() && hasEden(spaceAt(address)));
  blockAt(address).hasStarts = true;
  forEachEdenRange(blockStart(address), [&](uintptr_t start, uintptr_t end) {
    if (address < start || address >= end) return;
    for (uintptr_t at = std::max(start, addressOf(lastStartUpTo(address))); at <= address;) {
      if (objectAt(at)->klass) {
        // Each object's place depends on the last one's header. The distance is an estimate.
        __builtin_prefetch(objectAt(at + 2 * kLineSize));
        startsAt(at) |= startBit(at);
        at += baseSize(objectAt(at));
      } else {
        at += kWordSize;
      }
    }
  });
}

void blocks::findStarts(uintptr_t block) {
  forEachEdenRange(block, [](uintptr_t start, uintptr_t end) {
    if (start < end) findStartsUpTo(end - 1);
  });
}

void blocks::clearStarts(uintptr_t block) {
  if (!std::exchange(blockAt(block).hasStarts, false)) return;
  if (spaceAt(block) == Space::Recycled)
    forEachEdenRange(block, [](uintptr_t start, uintptr_t end) { std::fill(&startsAt(start), &startsAt(end), 0); });
  else
    std::fill_n(&startsAt(block), kLinesPerBlock, 0);
}

Object* blocks::lastStartUpTo(uintptr_t address) {
  uintptr_t line = address & ~(kLineSize - 1);
  uint64_t bits = startsAt(line) & ((startBit(address) << 1) - 1);
  while (!bits) {
    if (line % kBlockSize == 0 &&
        (!hasOldLines(spaceAt(line)) || !hasOldLines(spaceAt(line - 1)) || address - line > kLargestPackedObject))
      return nullptr;
    line -= kLineSize;
    bits = startsAt(line);
  }
  return objectAt(line + (std::bit_width(bits) - 1) * kWordSize);
}

} // namespace jaot::heap
