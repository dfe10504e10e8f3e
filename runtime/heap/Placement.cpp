#include "runtime/heap/Placement.h"

#include "frontend/support/Support.h"

#include <algorithm>
#include <cerrno>
#include <unistd.h>

namespace jaot::heap::placement {
namespace {

/// Both ranges lie on the circle of 32-bit values.
bool overlaps(NativeRange range, uintptr_t bottom) {
  auto firstHalf = static_cast<uint32_t>(range.start), firstRef = static_cast<uint32_t>(bottom >> referenceShift);
  return firstRef - firstHalf < range.size || firstHalf - firstRef < kClearBytes >> referenceShift;
}

NativeRange around(const void* address, size_t below, size_t above) {
  return {reinterpret_cast<uintptr_t>(address) - below, below + above};
}

} // namespace

// The sizes are estimates. New mappings go below the first libraries, beside which the C library has put `errno`; the
// largest are the module image, LLVM, and an arena of 64 MB for each of the first threads.
std::array<NativeRange, 3> nativeRanges() {
  return {around(__builtin_frame_address(0), 16 * kMiB, kMiB), around(sbrk(0), 16 * kMiB, 64 * kMiB),
          around(&errno, 512 * kMiB, 32 * kMiB)};
}

uintptr_t chooseBottom(std::span<const NativeRange> ranges, uintptr_t highest) {
  auto isClear = [&](uintptr_t bottom) {
    return std::ranges::none_of(ranges, [=](NativeRange range) { return overlaps(range, bottom); });
  };
  if (isClear(kHeapBase)) return kHeapBase;
  // Skips what the addresses of code and metadata would name, and Integer.MIN_VALUE.
  uintptr_t firstChoice = alignUp(kMetadataEnd << referenceShift, kClearBytes) + kClearBytes;
  for (uintptr_t bottom = firstChoice; bottom <= highest; bottom += kClearBytes)
    if (isClear(bottom)) return bottom;
  return kHeapBase;
}

} // namespace jaot::heap::placement
