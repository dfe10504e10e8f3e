// Slides the live objects together. Evacuation needs room to copy into and leaves gaps at the ends of lines and blocks;
// this needs none and leaves none, except before objects that are pinned. It is slower, and so is used only when the
// heap is nearly full.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jaot::heap {

enum class Compaction : uint8_t {
  /// Packs the objects of the blocks, and the shorter large ones after them.
  Blocks,
  /// Also slides the other large objects to the top, so that the free addresses are in one piece.
  Everything,
};

/// A full collection has just ended, so every object is old and alive. The blocks are left to be swept.
void compact(Compaction kind);

/// The bytes that packing large objects into blocks would free.
size_t packingGain();

} // namespace jaot::heap
