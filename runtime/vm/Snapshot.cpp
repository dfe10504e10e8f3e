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
                             {kImageHeapBase, PROT_READ | PROT_WRITE},
                             {kCodeBase, PROT_READ | PROT_EXEC}};

constexpr uint64_t kMagic = 0x706e'7320'746f'616a; // "jaot snp"

struct Header {
  uint64_t magic;
  uint64_t sizes[std::size(kSpaces)];
  char capturedProperties[2 * kPageSize - sizeof magic - sizeof sizes];
};

std::optional<Header> headerOf(SnapshotFile file) {
  Header header;
  bool isRead = pread(file.descriptor, &header, sizeof header, static_cast<off_t>(file.offset)) == sizeof header;
  return isRead && header.magic == kMagic ? std::optional(header) : std::nullopt;
}

} // namespace

Checked<> writeSnapshot(FunctionRef<Checked<>(Bytes)> append) {
  heap::freeze();
  saveInternedStrings();
  std::string captured = TRY(capturedProperties());
  // Metadata is measured last, because asking about the others may allocate some.
  size_t codeBytes = codeSpace::used().size(), heapBytes = heap::image().size();
  Header header{kMagic, {metadata::used().size(), heapBytes, codeBytes}, {}};
  if (captured.size() >= sizeof header.capturedProperties) return Error{"the class library read too many properties"};
  captured.copy(header.capturedProperties, captured.size());
  for (uint64_t& size : header.sizes) size = alignUp(size, kPageSize);

  TRY(append({reinterpret_cast<const uint8_t*>(&header), sizeof header}));
  for (size_t i = 0; i < std::size(kSpaces); ++i)
    TRY(append({reinterpret_cast<const uint8_t*>(kSpaces[i].base), header.sizes[i]}));
  return {};
}

SnapshotParts partsOf(Bytes snapshot) {
  auto [metadata, heap, code] = reinterpret_cast<const Header*>(snapshot.data())->sizes;
  return {snapshot.first(sizeof(Header) + metadata), snapshot.subspan(sizeof(Header) + metadata, heap),
          snapshot.last(code)};
}

bool canRestore(SnapshotFile file) {
  std::optional<Header> header = headerOf(file);
  return header && servesOptions(header->capturedProperties);
}

bool mapSnapshot(SnapshotFile file) {
  std::optional<Header> header = headerOf(file);
  if (!header) return false;
  auto offset = static_cast<off_t>(file.offset + sizeof(Header));
  for (size_t i = 0; i < std::size(kSpaces); offset += static_cast<off_t>(header->sizes[i++])) {
    auto [base, protection] = kSpaces[i];
    if (!header->sizes[i] || (base == kCodeBase && host.mappedCodeBytes)) continue;
    if (mmap(reinterpret_cast<void*>(base), header->sizes[i], protection, MAP_PRIVATE | MAP_FIXED, file.descriptor,
             offset) == MAP_FAILED)
      fatal(concat("cannot map the saved VM: ", std::strerror(errno)));
  }
  return true;
}

} // namespace jaot
