#include "runtime/memory/Shelves.h"

#include "runtime/vm/Options.h"

#include <algorithm>
#include <array>
#include <sys/mman.h>
#include <unordered_set>

namespace jaot {
namespace {

constinit Saved<std::array<Arena, static_cast<size_t>(Shelf::Count)>> shelves{"shelves"};

struct Archive {
  MetaVector<std::span<char>> volumes;
  std::span<char> room;
};
constinit Saved<Archive> savedArchive{"archive"};

void releaseWholePages(const void* start, size_t size) {
  auto address = reinterpret_cast<uintptr_t>(start);
  uintptr_t first = alignUp(address, kPageSize), end = (address + size) / kPageSize * kPageSize;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
}

} // namespace

// No loader of a snapshot is ever unloaded.
Arena& shelved(Arena& own, Shelf shelf) { return makingSnapshot ? (*shelves)[static_cast<size_t>(shelf)] : own; }

std::string_view shelvedName(std::string_view name) {
  if (!makingSnapshot) return name;
  // One thread makes a snapshot.
  static std::unordered_set<std::string_view> names;
  auto found = names.find(name);
  if (found != names.end()) return *found;
  return *names.insert((*shelves)[static_cast<size_t>(Shelf::Names)].copy(name)).first;
}

const void* archiveBytes(Arena& own, std::span<const std::byte> bytes) {
  if (!makingSnapshot) return own.copy(bytes).data();
  constexpr size_t kVolume = kMiB, kAlignment = 4;
  std::span<char>& room = savedArchive->room;
  size_t size = alignUp(bytes.size(), kAlignment);
  if (size >= room.size()) {
    size_t length = std::max(size, kVolume);
    room = savedArchive->volumes.emplace_back(static_cast<char*>(metadata::allocate(length)), length);
  }
  void* copy = std::exchange(room, room.subspan(size)).data();
  std::ranges::copy(bytes, static_cast<std::byte*>(copy));
  return copy;
}

void releaseArchive() {
  if (makingSnapshot) return;
  for (std::span<char> volume : savedArchive->volumes) releaseWholePages(volume.data(), volume.size());
  releaseWholePages(host.moduleImage.data(), host.moduleImage.size());
}

} // namespace jaot
