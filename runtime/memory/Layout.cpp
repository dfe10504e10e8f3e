#include "runtime/memory/Layout.h"

#include "frontend/support/Support.h"
#include "runtime/base/Refusal.h"

#include <cerrno>
#include <cstring>
#include <sys/mman.h>

namespace jaot {
namespace {

bool mapAt(uintptr_t base, size_t size, int protection) {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  return mmap(reinterpret_cast<void*>(base), size, protection, kFlags, -1, 0) != MAP_FAILED;
}

/// Keeps `malloc` from growing into the low spaces before they are reserved: brk stops at any mapping, and `malloc`
/// then maps its memory elsewhere.
[[gnu::constructor]] void fenceOffBreak() { mapAt(kUsualCardTableBase - kPageSize, kPageSize, PROT_NONE); }

} // namespace

void reserveSpace(uintptr_t base, size_t size, int protection) {
  if (!mapAt(base, size, protection))
    refuseToStart(
        concat("Could not reserve ", size / kKiB, " KB of address space at ", base, ": ", std::strerror(errno)));
}

bool commitSpace(uintptr_t start, size_t size) {
  size_t offset = start % kPageSize;
  return mprotect(reinterpret_cast<void*>(start - offset), offset + size, PROT_READ | PROT_WRITE) == 0;
}

void commitSpaceOrDie(uintptr_t start, size_t size) {
  if (!commitSpace(start, size))
    fatal(concat("the system refuses the VM ", size / kKiB, " KB of memory: ", std::strerror(errno)));
}

void discardWholePages(const void* start, size_t size) {
  auto address = reinterpret_cast<uintptr_t>(start);
  uintptr_t first = alignUp(address, kPageSize), end = (address + size) / kPageSize * kPageSize;
  if (first < end) madvise(reinterpret_cast<void*>(first), end - first, MADV_DONTNEED);
}

void discardAround(Bytes read, Bytes file) {
  size_t start = read.data() - file.data(), first = start - std::min(start, kWindow);
  discardWholePages(&file[first], std::min(start + read.size() + kWindow, file.size()) - first);
}

} // namespace jaot
