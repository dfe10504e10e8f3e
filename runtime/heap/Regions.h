// Allocation outside Eden: where a collection puts the objects that it moves. Each of its threads has regions of its
// own.
#pragma once

#include "runtime/heap/Blocks.h"

namespace jaot::heap {

/// A bump allocator over adjacent free lines.
class Region {
public:
  /// With `marks`, what is allocated counts as reached by the cycle of marking that is under way.
  explicit constexpr Region(bool marks = false) : marks_(marks) {}

  /// 0 if there is no room. The caller enters the object in the bitmap once it is whole.
  uintptr_t allocate(size_t size) {
    if (size > end_ - top_) [[unlikely]]
      return 0;
    return std::exchange(top_, top_ + size);
  }

  /// Undoes the last allocation, if this was it.
  bool takeBack(uintptr_t address, size_t size);

  /// Opens the next hole, which has at least a line. It takes all those of a block at once.
  bool openHole();
  /// Opens a whole free block, unless that would take the heap past `limit` bytes.
  bool openBlock(Space space, size_t limit);
  /// Accounts for what was allocated. The lines left in an old block become free again.
  void close();

private:
  void account();
  void reopen(uintptr_t start, size_t size);

  uintptr_t start_ = 0, top_ = 0, end_ = 0;
  /// The free lines of the present block that lie beyond `end_`.
  uint64_t laterLines_ = 0;
  /// What is not yet in `blocks::oldBytes`.
  size_t oldBytes_ = 0;
  bool marks_;
};

/// Fills the holes in old blocks, and then free blocks.
class OldAllocator {
public:
  explicit constexpr OldAllocator(bool marks = false) : hole_(marks), overflow_(marks) {}

  /// 0 if there is no room within `limit` bytes of heap. The memory is not zeroed.
  uintptr_t allocate(size_t size, size_t limit) {
    uintptr_t address = hole_.allocate(size);
    return address ? address : allocateSlowly(size, limit);
  }

  void takeBack(uintptr_t address, size_t size);
  void close();

private:
  uintptr_t allocateSlowly(size_t size, size_t limit);

  /// An object longer than a line that does not fit goes to `overflow_`, so that it wastes no holes.
  Region hole_, overflow_;
};

/// Makes the lines of an old block that hold no object available.
void offerFreeLines(uintptr_t block);
/// The bytes of all such lines.
size_t freeLineBytes();
/// Whether a block with these free lines is worth recycling. A quarter is an estimate.
inline bool isRoomy(uint64_t freeLines) { return std::popcount(freeLines) >= static_cast<int>(kLinesPerBlock / 4); }
/// The bytes of the free lines in such blocks.
size_t roomyLineBytes();
/// Makes an old block's free lines unavailable again.
void withdrawFreeLines(uintptr_t block);

} // namespace jaot::heap
