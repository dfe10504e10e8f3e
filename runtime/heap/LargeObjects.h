// Objects that have pages of their own, and that only a compaction moves. They are young at first, like any other.
#pragma once

#include "runtime/heap/Blocks.h"

namespace jaot::heap {

/// Larger objects are allocated apart, unless they happen to fit in the thread's buffer. The bound keeps the waste
/// at a block's end to a quarter.
constexpr size_t kLargestSmallObject = kBlockSize / 4;

/// Lies just before the object.
struct alignas(32) LargeHeader {
  enum class Age : uint8_t { New, Survivor, Old };

  /// Of the whole allocation, in whole pages.
  size_t bytes;
  uint32_t hashSalt;
  Age age;
  bool isMarked;
  /// Whether the pages' former contents must be cleared.
  bool isRecycled;
  /// If it is old: the last cycle of marking that reached it, or that it came after.
  uint32_t cycle = 0;

  static LargeHeader& of(const Object* object) { return reinterpret_cast<LargeHeader*>(addressOf(object))[-1]; }
  Object* object() { return reinterpret_cast<Object*>(this + 1); }
};

/// All but `zero` need the allocation lock, or the world stopped.
namespace large {

/// The numbers of the latest cycle of marking to start, and of the latest to end.
inline constinit uint32_t startedCycle = 0, endedCycle = 0;

void initialize();

/// The lowest block that belongs to large objects.
uintptr_t bottom();
size_t usedBytes();
size_t oldBytes();

inline size_t footprint(size_t objectSize) { return alignUp(sizeof(LargeHeader) + objectSize, kPageSize); }
/// Null if the addresses have run out. The caller must `zero` the result before the next safepoint.
Object* allocate(size_t size);
void zero(Object* object, size_t size);

/// The object whose pages hold this address, or null. This and `forEach` leave out those that only wait to be swept.
Object* find(uintptr_t address);
void forEach(FunctionRef<void(Object*)> visit);
/// The old ones other than arrays of primitives. Only sweeping them changes their places in the list.
std::span<Object* const> oldWithReferences();

/// Frees the unmarked objects, of the young ones only unless `isFull`, and unmarks the rest.
void sweep(bool isFull);
/// Ends a cycle of marking. The old objects that it has not reached are then for `sweepSome` to free.
void endCycle();
/// False once all have been looked at.
bool sweepSome();
/// Gives up to `mostBytes` of free pages back to the system, but keeps `keptBytes` of them.
void trim(size_t keptBytes, size_t mostBytes = SIZE_MAX);
/// Hands back every block that no large object touches. False if nothing has changed since the last call.
bool retreat();

// For a compaction, which starts with `retreat` and ends with `relist`.
/// Takes the free blocks above `bottom` that the system allows, for objects to move to.
void claimFreeBlocks();
/// Frees the pages of an object that has been copied elsewhere.
void release(Object* object);
/// Moves an object up to pages that are free or its own.
void move(Object* object, Object* destination);
/// Replaces the lists of large objects with these, which are all old.
void relist(std::span<Object* const> objects);

} // namespace large

inline bool isYoung(const Object* object) {
  uintptr_t address = addressOf(object);
  Space space = spaceAt(address);
  if (space == Space::Large) return LargeHeader::of(object).age != LargeHeader::Age::Old;
  if (space == Space::Recycled) return blockAt(address).edenLines & linesOf(address, 1);
  return space == Space::Eden || space == Space::Survivor;
}

/// False for the image.
inline bool isOld(const Object* object) {
  Space space = spaceAt(addressOf(object));
  return space == Space::Old || ((space == Space::Large || space == Space::Recycled) && !isYoung(object));
}

} // namespace jaot::heap
