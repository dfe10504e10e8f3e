#include "runtime/heap/Placement.h"

#include "frontend/support/Support.h"

#include <algorithm>
#include <cerrno>
#include <unistd.h>

namespace jaot::heap::placement {
namespace {

/// How much of the heap no pair of common values may point into. More would leave too few places.
constexpr size_t kUnpairedBytes = 256 * kMiB;

/// Whether their low halves meet, on the circle of 32-bit values.
bool overlap(NativeRange first, NativeRange second) {
  auto distance = static_cast<uint32_t>(second.start - first.start);
  return distance < first.size || -distance < second.size;
}

NativeRange referencesTo(uintptr_t start, size_t size) { return {start >> referenceShift, size >> referenceShift}; }

/// Whether a common 32-bit value, with a small integer in the other half of its word, would point into the blocks.
bool isNamedByPairs(uintptr_t bottom) {
  constexpr size_t kSmall = 256 * kMiB;
  // Small integers; addresses of code and metadata, and a few flags beside the sign bit; references.
  const NativeRange commonValues[] = {{-kSmall, 2 * kSmall},
                                      {kUsualCardTableBase, 2 * kGiB + kSmall - kUsualCardTableBase},
                                      referencesTo(kImageHeapBase, kHeapBase - kImageHeapBase),
                                      referencesTo(bottom, kClearBytes)};
  return std::ranges::any_of(commonValues,
                             [=](NativeRange values) { return overlap(values, {bottom, kUnpairedBytes}); });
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
    return std::ranges::none_of(ranges,
                                [=](NativeRange range) { return overlap(range, referencesTo(bottom, kClearBytes)); });
  };
  if (isClear(kHeapBase)) return kHeapBase;
  // Skips what the addresses of code and metadata would name, and Integer.MIN_VALUE.
  uintptr_t firstChoice = alignUp(kMetadataEnd << referenceShift, kClearBytes) + kClearBytes;
  for (uintptr_t bottom = firstChoice; bottom <= highest; bottom += kUnpairedBytes)
    if (isClear(bottom) && !isNamedByPairs(bottom)) return bottom;
  return kHeapBase;
}

} // namespace jaot::heap::placement
