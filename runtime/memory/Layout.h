// The fixed addresses of the VM's spaces. What lies in them can be saved as pages and mapped back.
#pragma once

#include "frontend/support/Support.h"
#include "runtime/arch/Platform.h"

#include <cstddef>
#include <cstdint>

namespace jaot {

constexpr size_t kKiB = 1024, kMiB = 1024 * kKiB, kGiB = 1024 * kMiB;
/// On a fault in a mapped file, Linux maps an aligned window of this size, which then counts as the program's memory.
constexpr size_t kWindow = 64 * kKiB;

// The low spaces end below 2 GB, so that code names them with 32-bit immediates. They start above the
// first gigabyte, anywhere in which the kernel may put the program's brk.

/// One byte for each 512 bytes of heap: the card of an address is at cardTableBase + (address >> kCardShift).
/// The table of a heap that reaches above 32 GB does not fit among the low spaces, and follows them.
constexpr uintptr_t kUsualCardTableBase = 0x4400'0000, kWideCardTableBase = 0x8000'0000;
inline constinit uintptr_t cardTableBase = kUsualCardTableBase;
constexpr unsigned kCardShift = 9;
constexpr uint8_t kDirtyCard = 1;
/// The unused start of the usual table holds a 32-bit word: the top of this process's heap, as a compressed reference.
/// Every address from kImageHeapBase to a page past that top can be read.
constexpr uintptr_t kHeapTopWord = kUsualCardTableBase;

/// Jumps into the runtime, written at each start.
constexpr uintptr_t kEntrypointBase = 0x4800'0000;
constexpr uintptr_t kCodeBase = 0x4801'0000, kCodeEnd = 0x5800'0000;
constexpr uintptr_t kMetadataBase = 0x5800'0000, kMetadataEnd = 0x7fff'0000;

/// Saved objects, which never move. The collected heap follows them.
constexpr uintptr_t kImageHeapBase = 4 * kGiB;
constexpr uintptr_t kHeapBase = kImageHeapBase + 256 * kMiB;

/// A compressed reference is an address, shifted right. The shift is chosen before the heap is mapped, and is the usual
/// one in every snapshot.
constexpr unsigned kUsualReferenceShift = 3, kWidestReferenceShift = 5;
inline constinit unsigned referenceShift = kUsualReferenceShift;
inline size_t objectAlignment() { return size_t{1} << referenceShift; }
/// The first address that no reference can name.
constexpr uintptr_t heapEndFor(unsigned shift) { return 4 * kGiB << shift; }
constexpr uintptr_t kHeapEnd = heapEndFor(kWidestReferenceShift);

/// Maps zeroed memory that costs nothing until it is touched, at exactly this address.
void reserveSpace(uintptr_t base, size_t size, int protection);
/// Makes the reserved pages that a range touches writable. Only these count against the limit on a process's data, and
/// against the system's on committed memory. False if they would pass one.
[[nodiscard]] bool commitSpace(uintptr_t start, size_t size);
/// The same for memory that the VM cannot do without.
void commitSpaceOrDie(uintptr_t start, size_t size);
/// Gives the system the pages that lie wholly in a range. They then read as zeros, or again as their file.
void discardWholePages(const void* start, size_t size);
/// For a part of a mapped file that is read only once: discards it with the windows that it touches.
void discardAround(Bytes read, Bytes file);

} // namespace jaot
