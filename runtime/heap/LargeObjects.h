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

  static LargeHeader& of(const Object* object) { return reinterpret_cast<LargeHeader*>(addressOf(object))[-1]; }
  Object* object() { return reinterpret_cast<Object*>(this + 1); }
};

/// All but `zero` need the allocation lock, or the world stopped.
namespace large {

void initialize();

/// The lowest block that belongs to large objects.
uintptr_t bottom();
size_t usedBytes();
size_t oldBytes();

inline size_t footprint(size_t objectSize) { return alignUp(sizeof(LargeHeader) + objectSize, kPageSize); }
/// Null if the addresses have run out. The caller must `zero` the result before the next safepoint.
Object* allocate(size_t size);
void zero(Object* object, size_t size);

/// The object whose pages hold this address, or null.
Object* find(uintptr_t address);
void forEach(FunctionRef<void(Object*)> visit);
/// Leaves out arrays of primitives.
void forEachOldWithReferences(FunctionRef<void(Object*)> visit);

/// Frees the unmarked objects, of the young ones only unless `isFull`, and unmarks the rest.
void sweep(bool isFull);
/// Gives free pages back to the system, except `keptBytes` of them.
void trim(size_t keptBytes);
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
  Space space = spaceAt(addressOf(object));
  if (space == Space::Large) return LargeHeader::of(object).age != LargeHeader::Age::Old;
  return space == Space::Eden || space == Space::Survivor;
}

} // namespace jaot::heap
