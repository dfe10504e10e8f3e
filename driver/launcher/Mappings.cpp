// Mapping embedded files. One that is not packed is mapped from the executable, and so shares the page cache. A packed
// one is unpacked into memory: at once or, if the mapping is large, where it is first touched. Compilers map the whole
// module image in order to read a few classes.

#include "driver/launcher/Interposing.h"
#include "driver/launcher/Unpacking.h"
#include "runtime/base/Mutex.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <sys/mman.h>

namespace jaot::embedded {
namespace {

/// A system call fails on a page that has not been unpacked yet. So this is more than the JDK ever maps in order to
/// pass it to `write`, as it does to copy a file.
constexpr size_t kMostUnpackedAtOnce = 16 * kMiB;
/// What one fault unpacks. An estimate: a few classes.
constexpr size_t kFilledAtOnce = 16 * kKiB;

struct LazyMapping {
  const EmbeddedFile* file;
  uint8_t* start;
  size_t size, position;
  int protection;
  std::vector<bool> filledWindows;

  bool holds(const void* address) const { return address >= start && address < start + size; }
};

constinit Mutex lock{"lazy mappings"};
[[clang::no_destroy]] constinit std::vector<LazyMapping> lazyMappings;

uint8_t* mapAnonymous(void* address, size_t size, int protection, int flags) {
  return static_cast<uint8_t*>(REAL(mmap)(address, size, protection, flags | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

/// The pages appear all at once, so no other thread sees them half written. What was left out reads as zeros.
bool fill(const EmbeddedFile& file, size_t position, uint8_t* start, size_t size, int protection) {
  uint8_t* pages = mapAnonymous(nullptr, size, PROT_READ | PROT_WRITE, 0);
  if (pages == MAP_FAILED) return false;
  for (size_t at = 0; at < size && position + at < file.size;) {
    size_t count = std::min(extentOfChunk(file, position + at), size - at);
    if (!readPacked(file, position + at, {pages + at, count}) && errno == ENOMEM) return munmap(pages, size), false;
    at += count;
  }
  return mprotect(pages, size, protection) == 0 &&
         mremap(pages, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, start) != MAP_FAILED;
}

bool fillTouchedWindow(const void* address) {
  // Another thread may have filled the window meanwhile. Only a second fault there is the program's own.
  static constinit thread_local const void* retried = nullptr;
  std::lock_guard guard(lock);
  auto mapping = std::ranges::find_if(lazyMappings, [&](const LazyMapping& each) { return each.holds(address); });
  if (mapping == lazyMappings.end()) return false;
  size_t window = (static_cast<const uint8_t*>(address) - mapping->start) / kFilledAtOnce,
         offset = window * kFilledAtOnce;
  if (mapping->filledWindows[window]) return std::exchange(retried, address) != address;
  mapping->filledWindows[window] = true;
  return fill(*mapping->file, mapping->position + offset, mapping->start + offset,
              std::min(kFilledAtOnce, mapping->size - offset), mapping->protection);
}

void* mapPacked(const EmbeddedFile& file, void* address, size_t size, int protection, int flags, size_t position) {
  uint8_t* start = mapAnonymous(address, size, PROT_NONE, flags & MAP_FIXED);
  if (start == MAP_FAILED) return start;
  if (size <= kMostUnpackedAtOnce) return fill(file, position, start, size, protection) ? start : MAP_FAILED;
  std::lock_guard guard(lock);
  lazyMappings.push_back({&file, start, size, position, protection, std::vector<bool>(size / kFilledAtOnce + 1)});
  host.mendFault = fillTouchedWindow;
  return start;
}

} // namespace
} // namespace jaot::embedded

using namespace jaot;
using namespace jaot::embedded;

extern "C" {

void* mmap(void* address, size_t size, int protection, int flags, int descriptor, off_t offset) noexcept {
  const EmbeddedFile* file = flags & MAP_ANONYMOUS ? nullptr : fileOf(descriptor);
  if (!file) return REAL(mmap)(address, size, protection, flags, descriptor, offset);
  if (file->isPacked) return mapPacked(*file, address, size, protection, flags, offset);
  FilePlace place = placeOf(file->contents);
  return REAL(mmap)(address, size, protection, flags, place.descriptor, place.position + offset);
}
ALSO_NAMED(mmap64, mmap);

int munmap(void* address, size_t size) noexcept {
  if (size > kMostUnpackedAtOnce) {
    std::lock_guard guard(lock);
    std::erase_if(lazyMappings, [&](const LazyMapping& each) { return each.start == address; });
  }
  return REAL(munmap)(address, size);
}

} // extern "C"
