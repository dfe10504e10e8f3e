#include "runtime/heap/Placement.h"

#include "runtime/heap/Reservation.h"
#include "test/unit/runtime/BareVm.h"

#include <doctest/doctest.h>

#include <memory>

namespace jaot::test {
namespace {

using namespace heap::placement;

/// Whether the address's low half, as a compressed reference, lies in the part that is to be kept clear.
bool namesBlocks(uintptr_t address, uintptr_t bottom) {
  return (uintptr_t{static_cast<uint32_t>(address)} << referenceShift) - bottom < kClearBytes;
}

TEST_CASE("blocks start where no native address names them, wherever the system puts a mapping") {
  constexpr uintptr_t kMappings = 0x7f00'0000'0000;
  for (uintptr_t start = kMappings; start < kMappings + 4 * kGiB; start += 37 * kMiB) {
    const NativeRange ranges[] = {{start, 512 * kMiB}};
    uintptr_t bottom = chooseBottom(ranges, 28 * kGiB);
    bool namesChosen = false, namesBase = false;
    for (uintptr_t address = start; address < start + ranges[0].size; address += kMiB) {
      namesChosen |= namesBlocks(address, bottom);
      namesBase |= namesBlocks(address, kHeapBase);
    }
    CHECK(!namesChosen);
    CHECK((bottom != kHeapBase) == namesBase);
  }
}

TEST_CASE("no common value points into the first blocks when a small integer shares its word") {
  for (uintptr_t size = 64 * kMiB; size < 2560 * kMiB; size += 16 * kMiB) {
    const NativeRange ranges[] = {{kHeapBase >> referenceShift, kMiB}, {2 * kGiB, size / 2}};
    uintptr_t bottom = chooseBottom(ranges, 28 * kGiB);
    REQUIRE(bottom != kHeapBase);
    for (uintptr_t value : {uintptr_t{0}, uintptr_t{1} << 24, uintptr_t{1} << 31, uintptr_t{UINT32_MAX}, kCodeBase,
                            kMetadataBase, kImageHeapBase >> referenceShift, bottom >> referenceShift})
      for (uintptr_t count = 0; count < 8; ++count) CHECK((count << 32 | value) - bottom >= 256 * kMiB);
  }
}

TEST_CASE("blocks stay at the base of a heap that has no addresses to spare") {
  const NativeRange ranges[] = {{kHeapBase >> referenceShift, kMiB}};
  CHECK(chooseBottom(ranges, 8 * kGiB) == kHeapBase);
  CHECK(chooseBottom(ranges, 20 * kGiB) > kMetadataEnd << referenceShift);
}

TEST_CASE_FIXTURE(AttachedThread, "this process's stack, allocations and libraries name no block") {
  auto allocated = std::make_unique<int>();
  for (const void* address : std::initializer_list<const void*>{&allocated, allocated.get(), stdout})
    CHECK(!namesBlocks(reinterpret_cast<uintptr_t>(address), heap::reservation::bottom()));
  CHECK(reinterpret_cast<uintptr_t>(newNode()) - heap::reservation::bottom() < kClearBytes);
}

} // namespace
} // namespace jaot::test
