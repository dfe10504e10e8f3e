// Where in the heap's addresses the blocks start.
//
// Half of a word on a stack may be a compressed reference, because C++ can spill one beside anything. So the low half
// of a native pointer pins the object that it happens to name, with all that the object refers to. The system puts
// native memory at random addresses; each process therefore starts its blocks where those low halves name no object.
// A whole word may be a pointer too, so they also avoid the addresses that two 32-bit values commonly spell together.
#pragma once

#include "runtime/memory/Layout.h"

#include <array>
#include <span>

namespace jaot::heap::placement {

/// How much of the heap is kept clear. Blocks are used from the lowest, so this is an estimate of what most programs
/// touch. More would move the blocks in more runs.
constexpr size_t kClearBytes = 512 * kMiB;

struct NativeRange {
  uintptr_t start;
  /// Less than 4 GB.
  size_t size;
};

/// Where this process has its stack, `malloc`'s first arena and its mappings, with room for each to grow.
std::array<NativeRange, 3> nativeRanges();

/// The first address, up to `highest`, at which no low half of an address in these ranges names any of kClearBytes.
/// It is kHeapBase if there is none.
uintptr_t chooseBottom(std::span<const NativeRange> ranges, uintptr_t highest);

} // namespace jaot::heap::placement
