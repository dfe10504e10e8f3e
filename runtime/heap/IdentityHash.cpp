// Identity hashes take no room in the header: one is made from the object's address, and stored only if it moves.
#include "runtime/base/SnapshotHooks.h"
#include "runtime/heap/Image.h"
#include "runtime/heap/LargeObjects.h"

#include <atomic>
#include <map>

namespace jaot::heap {
namespace {

/// Addresses depend on what stacks happened to pin, so a VM that is to be saved numbers its hashes instead. An entry
/// serves until its object moves.
[[clang::no_destroy]] std::map<const Object*, int32_t> numberedHashes;
constinit Mutex numberedHashLock{"numbered hashes"};
bool numbersHashes = false;
const SnapshotHook numberInBuilds{SnapshotEvent::BuildStarts, [] { numbersHashes = true; }};

int32_t mix(uint32_t place, uint32_t salt) {
  constexpr uint64_t kGoldenRatio = 0x9e37'79b9'7f4a'7c15;
  uint64_t bits = (uint64_t{salt} << 32 | place) * kGoldenRatio;
  bits = (bits ^ bits >> 32) * kGoldenRatio;
  return std::max(static_cast<int32_t>(bits >> 33), 1);
}

} // namespace

bool areHashesNumbered() { return numbersHashes; }

int32_t hashInPlace(const Object* object) {
  if (isInImage(object)) return mix(Ref(object).bits, 0);
  if (numbersHashes) [[unlikely]] {
    std::lock_guard guard(numberedHashLock);
    if (auto found = numberedHashes.find(object); found != numberedHashes.end()) return found->second;
  }
  uintptr_t address = addressOf(object);
  // A large object takes its header along when it moves.
  if (spaceAt(address) == Space::Large) return mix(1, LargeHeader::of(object).hashSalt);
  const Block& block = blockAt(address);
  uint32_t salt = block.hashSalt ^ (block.wasRecycled ? uint32_t{lineSaltAt(address)} << 16 : 0);
  // Hashes do not depend on where this process's blocks start.
  return mix(Ref(objectAt(address - reservation::bottom() + kHeapBase)).bits, salt);
}

int32_t identityHash(Object* object) {
  ASSERT(threads::isRunning() || isInImage(object));
  std::atomic_ref word(object->status);
  uint32_t bits = word.load(std::memory_order_acquire);
  if (bits & status::kHashStored) return storedHash(object);
  if (!(bits & status::kHashed) && !isInImage(object)) {
    if (numbersHashes) [[unlikely]] {
      std::lock_guard guard(numberedHashLock);
      if (!(word.fetch_or(status::kHashed) & status::kHashed))
        numberedHashes[object] = mix(0, ++savedHeap->snapshotHashes);
    } else {
      word.fetch_or(status::kHashed);
    }
  }
  return hashInPlace(object);
}

} // namespace jaot::heap
