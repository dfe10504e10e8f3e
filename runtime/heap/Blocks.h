// The heap's blocks, and the tables beside them.
//
// Small objects live in blocks, taken from the bottom of the heap's addresses; large ones have pages of their own,
// taken from the top. Once the two meet, each takes the blocks that the other has left free. Only a compaction lays an
// object across a block's end. A block has 64 lines, each of which is also one card and one word of each of two
// bitmaps: that of object starts, and that of concurrent marking.
#pragma once

#include "runtime/base/Mutex.h"
#include "runtime/heap/Reservation.h"
#include "runtime/heap/Shape.h"
#include "runtime/threads/Thread.h"

#include <atomic>
#include <vector>

namespace jaot::heap {

/// With lines the size of a card, 32 KB makes the lines of a block one 64-bit word.
constexpr unsigned kBlockShift = 15;
constexpr size_t kBlockSize = size_t{1} << kBlockShift, kLineSize = kCardSize, kLinesPerBlock = kBlockSize / kLineSize;
/// A compaction moves large objects of up to this size into blocks, since they would waste much of their last page.
/// Above it the waste is under a sixteenth.
constexpr size_t kLargestPackedObject = 2 * kBlockSize;

/// From so many bytes of blocks, a bitmap fills a huge page.
constexpr size_t kLargeHeap = 128 * kMiB;

/// What a block is used for. The order matters: a collection ignores references to spaces below a threshold.
enum class Space : uint8_t {
  /// Free blocks, the image and null.
  None,
  Old,
  /// Young objects that have survived one collection.
  Survivor,
  Large,
  // A collection empties the blocks of the rest. The last two exist only while it runs.
  Eden,
  /// Old, with some of its free lines in use as Eden: see Recycling.h. Only those are emptied.
  Recycled,
  /// What was Survivor when the collection began.
  Aged,
  /// Old, but with few live objects.
  Sparse,
};

struct Block {
  /// The lines that hold objects, and those that may still be allocated.
  uint64_t usedLines, freeLines;
  /// The lines of a Recycled block that have been handed out. They hold only young objects and zeros.
  uint64_t edenLines;
  /// Makes identity hashes differ each time that the block is used.
  uint32_t hashSalt;
  /// How often its objects are listed for settled stacks. None of them may move unless this is 0.
  uint32_t holds;
  uint16_t liveBytes;
  /// How much of an Eden block has been handed out. That part holds only objects and zeros.
  uint16_t edenBytes;
  /// While it waits to be evacuated: how many slots elsewhere were found to point into it.
  uint16_t incoming;
  /// False while the block's pages are untouched, and so zero.
  bool isResident;
  /// Whether the bitmap may have objects to clear. Eden is parsed only as far as a stack points into it.
  bool hasStarts;
  /// Whether its lines have hash salts of their own.
  bool wasRecycled;
};

/// Numbers the sets of blocks that are evacuated together: see Evacuation.h. 0 is none.
using Group = uint8_t;

/// The side tables follow the heap, and are indexed by address. Only the first is mapped whole.
namespace table {
constexpr uintptr_t kSpaces = kHeapEnd;
constexpr uintptr_t kBlocks = kSpaces + (kHeapEnd >> kBlockShift) * sizeof(Space);
constexpr uintptr_t kFirstBitmap = kBlocks + (kHeapEnd >> kBlockShift) * sizeof(Block);
constexpr uintptr_t kSecondBitmap = kFirstBitmap + kHeapEnd / kLineSize * sizeof(uint64_t);
constexpr uintptr_t kLargePages = kSecondBitmap + kHeapEnd / kLineSize * sizeof(uint64_t);
constexpr uintptr_t kGroups = kLargePages + kHeapEnd / kPageSize * sizeof(Ref);
constexpr uintptr_t kRememberedGroups = kGroups + (kHeapEnd >> kBlockShift) * sizeof(Group);
constexpr uintptr_t kLineSalts = kRememberedGroups + kHeapEnd / kCardSize * sizeof(Group);
/// The bitmaps change roles when marking ends, which forgets all dead objects at once.
inline constinit uintptr_t starts = kFirstBitmap, marks = kSecondBitmap;
} // namespace table

inline Space& spaceAt(uintptr_t address) { return reinterpret_cast<Space*>(table::kSpaces)[address >> kBlockShift]; }
inline Space spaceOf(Ref ref) { return spaceAt(addressOf(ref.get())); }
inline Block& blockAt(uintptr_t address) { return reinterpret_cast<Block*>(table::kBlocks)[address >> kBlockShift]; }
inline uint16_t& lineSaltAt(uintptr_t address) {
  return reinterpret_cast<uint16_t*>(table::kLineSalts)[address / kLineSize];
}
inline bool hasOldLines(Space space) { return space == Space::Old || space == Space::Recycled; }
inline bool hasEden(Space space) { return space == Space::Eden || space == Space::Recycled; }
inline uintptr_t blockStart(uintptr_t address) { return address & ~(kBlockSize - 1); }

/// A line's word in the bitmap of object starts. A full collection clears the bitmap, and marks in it.
inline uint64_t& startsAt(uintptr_t address) { return reinterpret_cast<uint64_t*>(table::starts)[address / kLineSize]; }
inline uint64_t startBit(uintptr_t address) { return uint64_t{1} << (address % kLineSize / kWordSize); }
inline bool isStart(uintptr_t address) { return startsAt(address) & startBit(address); }
/// For a whole object, in a line that no other thread adds to.
inline void setStart(uintptr_t address) {
  std::atomic_ref(startsAt(address)).store(startsAt(address) | startBit(address), std::memory_order_release);
}

/// All zero between cycles of marking.
inline uint64_t& marksAt(uintptr_t address) { return reinterpret_cast<uint64_t*>(table::marks)[address / kLineSize]; }
inline bool isMarked(uintptr_t address) { return marksAt(address) & startBit(address); }
/// Marks every object in the lines that a range touches.
inline void markAll(uintptr_t start, uintptr_t end) {
  std::copy(&startsAt(start), &startsAt(end - 1) + 1, &marksAt(start));
}

/// The lines that `size` bytes at `address` touch, within one block.
inline uint64_t linesOf(uintptr_t address, size_t size) {
  size_t first = address % kBlockSize / kLineSize, last = (address + size - 1) % kBlockSize / kLineSize;
  return (uint64_t{2} << last) - (uint64_t{1} << first);
}

/// The first run of adjacent lines, which must not be none.
inline std::pair<uintptr_t, size_t> firstRun(uintptr_t block, uint64_t lines) {
  unsigned first = std::countr_zero(lines);
  return {block + first * kLineSize, std::countr_one(lines >> first) * kLineSize};
}

/// Visits the start and end of each part of a block that has been handed out for new objects.
template <class Visit> void forEachEdenRange(uintptr_t block, const Visit& visit) {
  if (spaceAt(block) == Space::Eden) return visit(block, block + blockAt(block).edenBytes);
  for (uint64_t lines = blockAt(block).edenLines; lines;) {
    auto [start, size] = firstRun(block, lines);
    lines &= ~linesOf(start, size);
    visit(start, start + size);
  }
}

inline void noteLive(uintptr_t address, uint64_t lines, size_t bytes) {
  Block& block = blockAt(address);
  block.usedLines |= lines;
  block.liveBytes += bytes;
}
inline void noteLiveAtomically(uintptr_t address, uint64_t lines, size_t bytes) {
  Block& block = blockAt(address);
  std::atomic_ref(block.usedLines) |= lines;
  std::atomic_ref(block.liveBytes) += bytes;
}

/// Visits the part of a range that lies in each block, as `noteLive` takes it.
template <class Visit> void forEachPart(uintptr_t address, size_t size, const Visit& visit) {
  for (uintptr_t end = address + size, next = 0; address < end; address = next) {
    next = std::min(end, blockStart(address) + kBlockSize);
    visit(address, linesOf(address, next - address), next - address);
  }
}

template <class Visit> [[gnu::always_inline]] inline void forEachObjectInLine(uintptr_t line, const Visit& visit) {
  for (uint64_t bits = startsAt(line); bits; bits &= bits - 1)
    visit(objectAt(line + std::countr_zero(bits) * kWordSize));
}

template <class Visit> void forEachObjectInBlock(uintptr_t block, const Visit& visit) {
  for (uintptr_t line = block; line < block + kBlockSize; line += kLineSize) forEachObjectInLine(line, visit);
}

/// Visits each run of adjacent blocks of one space, from the heap's top down to `low`.
void forEachBlockRun(uintptr_t low, Space space, FunctionRef<void(uintptr_t start, uintptr_t end)> visit);

/// Under -XX:GCStressInterval, fills freed memory with a pattern that is no valid class, reference or length.
void poison(uintptr_t start, size_t size);

inline constinit Mutex allocationLock{"allocation"};
/// What the functions that change blocks, large objects or the reservation assert.
inline bool mayChangeSpaces() { return allocationLock.isHeld() || threads::isWorldStopped(); }

/// Those that change anything need the allocation lock, or the world stopped.
namespace blocks {

void initialize();

/// No block at or above this holds small objects.
uintptr_t end();
size_t usedBytes();
/// The Eden and Survivor blocks, so that a young collection need not search for them. `acquire` adds to the list, and
/// a collection takes from it.
std::vector<uintptr_t>& young();
/// The sum of the old blocks' `liveBytes`.
inline constinit size_t oldBytes = 0;

/// The lowest free block, or 0 if the addresses have run out. It is not zeroed.
uintptr_t acquire(Space space);
void release(uintptr_t block);
/// Takes over blocks that large objects no longer need. Their pages have been discarded.
void adopt(uintptr_t start, uintptr_t end);
/// Gives up to `mostBytes` of free blocks back to the system, but not the lowest `keptBytes` of them.
void trim(size_t keptBytes, size_t mostBytes = SIZE_MAX);
/// Gives all free blocks back to the system, and lowers `end` as far as it can.
void retreat();

/// Enters a block's new objects in the bitmap, unless they are there.
void findStarts(uintptr_t block);
/// The same for those that lead up to one address.
void findStartsUpTo(uintptr_t address);
/// Leaves the old objects of a Recycled block.
void clearStarts(uintptr_t block);
/// The last object in the bitmap that starts at or before `address` and may reach it, or null.
Object* lastStartUpTo(uintptr_t address);

template <class Visit> void forEach(const Visit& visit) {
  for (uintptr_t block = reservation::bottom(), last = end(); block < last; block += kBlockSize)
    if (Space space = spaceAt(block); space != Space::None && space != Space::Large) visit(block, space);
}

} // namespace blocks
} // namespace jaot::heap
