#include "runtime/memory/Sections.h"

#include "runtime/base/SnapshotHooks.h"

#include <algorithm>
#include <array>

namespace jaot {
namespace {

/// Sections cannot be unloaded, so they are filled only in a VM that is to be saved.
bool areFilling = false;
const SnapshotHook startFilling{SnapshotEvent::BuildStarts, [] { areFilling = true; }};

/// Its chunks are whole windows, so that none holds two kinds.
struct Section : Arena {
  Section() : Arena(3 * kWindow) {}
};

constinit Saved<std::array<Section, static_cast<size_t>(MetadataSection::Count)>> sections{"sections"};

Arena& arenaOf(MetadataSection section) { return (*sections)[static_cast<size_t>(section)]; }

} // namespace

Arena& arenaFor(Arena& own, MetadataSection section) { return areFilling ? arenaOf(section) : own; }

Arena& sectionArena(MetadataSection section) {
  ASSERT(areFilling);
  return arenaOf(section);
}

const uint8_t* copyToSection(Bytes bytes, MetadataSection section) {
  auto* copy = static_cast<uint8_t*>(sectionArena(section).allocate(bytes.size(), 1));
  std::ranges::copy(bytes, copy);
  return copy;
}

size_t sizeOfSection(MetadataSection section) { return arenaOf(section).usedBytes(); }

} // namespace jaot
