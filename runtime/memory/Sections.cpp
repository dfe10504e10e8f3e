#include "runtime/memory/Sections.h"

#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"

#include <algorithm>
#include <array>

namespace jaot {
namespace {

/// Sections cannot be unloaded, and their pages can be dropped only once a file holds them. So they are filled only in
/// a VM that is to be saved, and dropped only in any other.
bool areFilling = false;
const SnapshotHook startFilling{SnapshotEvent::BuildStarts, [] { areFilling = true; }};

constinit Saved<std::array<Arena, static_cast<size_t>(MetadataSection::Count)>> sections{"sections"};

/// Unlike an Arena, it packs bytes tightly, and its pages hold nothing else.
struct ByteSection {
  MetaVector<Bytes> chunks;
  uintptr_t top = 0, end = 0;

  const uint8_t* add(const void* start, size_t size, size_t alignment) {
    ASSERT(areFilling);
    // An estimate: four of the kernel's windows, so that few windows also hold something else.
    constexpr size_t kChunk = 256 * kKiB;
    top = alignUp(top, alignment);
    if (size >= end - top) {
      size_t length = std::max(alignUp(size, kPageSize), kChunk);
      top = reinterpret_cast<uintptr_t>(metadata::allocate(length));
      end = top + length;
      chunks.emplace_back(reinterpret_cast<const uint8_t*>(top), length);
    }
    auto* copy = reinterpret_cast<uint8_t*>(std::exchange(top, top + size));
    std::copy_n(static_cast<const uint8_t*>(start), size, copy);
    return copy;
  }
};
constinit Saved<ByteSection> coldSection{"cold section"}, nameSection{"names"};

} // namespace

Arena& arenaFor(Arena& own, MetadataSection section) {
  return areFilling ? (*sections)[static_cast<size_t>(section)] : own;
}

const uint8_t* copyToSection(Bytes bytes, bool isName) {
  return (isName ? nameSection : coldSection)->add(bytes.data(), bytes.size(), 1);
}

const void* copyColdBytes(Arena& own, std::span<const std::byte> bytes) {
  if (!areFilling) return own.copy(bytes).data();
  return coldSection->add(bytes.data(), bytes.size(), alignof(uint32_t));
}

void dropColdPages() {
  if (areFilling) return;
  for (const ByteSection* section : {&*coldSection, &*nameSection})
    for (Bytes chunk : section->chunks) discardWholePages(chunk.data(), chunk.size());
  // An image that is unpacked into memory has no file to come back from.
  if (!host.unpackModules) discardWholePages(host.moduleImage.data(), host.moduleImage.size());
}

} // namespace jaot
