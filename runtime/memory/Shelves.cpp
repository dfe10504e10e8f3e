#include "runtime/memory/Shelves.h"

#include "runtime/base/Options.h"

#include <algorithm>
#include <array>

namespace jaot {
namespace {

constinit Saved<std::array<Arena, static_cast<size_t>(Shelf::Count)>> shelves{"shelves"};

/// Unlike an Arena, it packs bytes tightly, and its pages hold nothing else.
struct Volumes {
  MetaVector<Bytes> all;
  uintptr_t top = 0, end = 0;

  const uint8_t* add(const void* start, size_t size, size_t alignment) {
    constexpr size_t kVolume = 256 * kKiB;
    top = alignUp(top, alignment);
    if (size >= end - top) {
      size_t length = std::max(alignUp(size, kPageSize), kVolume);
      top = reinterpret_cast<uintptr_t>(metadata::allocate(length));
      end = top + length;
      all.emplace_back(reinterpret_cast<const uint8_t*>(top), length);
    }
    auto* copy = reinterpret_cast<uint8_t*>(std::exchange(top, top + size));
    std::copy_n(static_cast<const uint8_t*>(start), size, copy);
    return copy;
  }
};
constinit Saved<Volumes> savedArchive{"archive"}, savedNames{"names"};

} // namespace

// No loader of a snapshot is ever unloaded.
Arena& shelved(Arena& own, Shelf shelf) { return makingSnapshot ? (*shelves)[static_cast<size_t>(shelf)] : own; }

const uint8_t* shelveBytes(Bytes bytes, bool isName) {
  return (isName ? savedNames : savedArchive)->add(bytes.data(), bytes.size(), 1);
}

const void* archiveBytes(Arena& own, std::span<const std::byte> bytes) {
  if (!makingSnapshot) return own.copy(bytes).data();
  return savedArchive->add(bytes.data(), bytes.size(), alignof(uint32_t));
}

void releaseArchive() {
  if (makingSnapshot) return;
  for (const Volumes* volumes : {&*savedArchive, &*savedNames})
    for (Bytes volume : volumes->all) discardWholePages(volume.data(), volume.size());
  // An image that is unpacked into memory has no file to come back from.
  if (!host.unpackModules) discardWholePages(host.moduleImage.data(), host.moduleImage.size());
}

} // namespace jaot
