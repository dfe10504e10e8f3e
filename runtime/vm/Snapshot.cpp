#include "runtime/vm/Snapshot.h"

#include "runtime/Strings.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/vm/SnapshotGuard.h"

#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot {
namespace {

struct Space {
  uintptr_t base;
  int protection;
};
constexpr Space kSpaces[] = {{kMetadataBase, PROT_READ | PROT_WRITE},
                             {kCodeBase, PROT_READ | PROT_EXEC},
                             {kImageHeapBase, PROT_READ | PROT_WRITE}};

constexpr uint64_t kMagic = 0x706e'7320'746f'616a; // "jaot snp"

struct Header {
  uint64_t magic;
  uint64_t sizes[std::size(kSpaces)];
  char capturedProperties[2 * kPageSize - sizeof magic - sizeof sizes];
};

Checked<> writePages(int descriptor, const void* start, size_t size) {
  for (Bytes rest{static_cast<const uint8_t*>(start), size}; !rest.empty();) {
    ssize_t written = write(descriptor, rest.data(), rest.size());
    if (written < 0) return Error{concat("cannot write the saved VM: ", std::strerror(errno))};
    rest = rest.subspan(written);
  }
  return {};
}

} // namespace

Checked<> writeSnapshot(int descriptor) {
  heap::freeze();
  saveInternedStrings();
  std::string captured = TRY(capturedProperties());
  // Metadata is measured last, because asking about the others may allocate some.
  size_t codeBytes = codeSpace::used().size(), heapBytes = heap::image().size();
  Header header{kMagic, {metadata::used().size(), codeBytes, heapBytes}, {}};
  if (captured.size() >= sizeof header.capturedProperties) return Error{"the class library read too many properties"};
  captured.copy(header.capturedProperties, captured.size());
  for (uint64_t& size : header.sizes) size = alignUp(size, kPageSize);

  TRY(writePages(descriptor, &header, sizeof header));
  for (size_t i = 0; i < std::size(kSpaces); ++i)
    TRY(writePages(descriptor, reinterpret_cast<const void*>(kSpaces[i].base), header.sizes[i]));
  return {};
}

bool mapSnapshot(SnapshotFile file) {
  Header header;
  auto offset = static_cast<off_t>(file.offset);
  if (pread(file.descriptor, &header, sizeof header, offset) != sizeof header || header.magic != kMagic) return false;
  if (!makingSnapshot && !servesOptions(header.capturedProperties)) return false;
  offset += sizeof header;
  for (size_t i = 0; i < std::size(kSpaces); offset += static_cast<off_t>(header.sizes[i++])) {
    void* base = reinterpret_cast<void*>(kSpaces[i].base);
    if (header.sizes[i] && mmap(base, header.sizes[i], kSpaces[i].protection, MAP_PRIVATE | MAP_FIXED, file.descriptor,
                                offset) == MAP_FAILED)
      fatal(concat("cannot map the saved VM: ", std::strerror(errno)));
  }
  return true;
}

} // namespace jaot
