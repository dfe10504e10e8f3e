#include "runtime/vm/Snapshot.h"

#include "runtime/base/Refusal.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/code/CompiledCode.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/Initialization.h"
#include "runtime/vm/SnapshotGuard.h"

#include <algorithm>
#include <cerrno>
#include <map>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot {
namespace {

/// Pages that follow each other in memory, as they do in the file.
struct Run {
  uintptr_t start;
  uint64_t size;
};
/// The last two are the heap and the code. Metadata has the rest; their number is an estimate, and bounds the calls of
/// mmap at each start.
constexpr size_t kRuns = 34, kHeapRun = kRuns - 2, kCodeRun = kRuns - 1;

constexpr uint64_t kMagic = 0x706e'7320'746f'616a; // "jaot snp"

struct Header {
  uint64_t magic;
  Run runs[kRuns];
  char capturedProperties[2 * kPageSize - sizeof magic - sizeof runs];
};

/// In a layer this follows the header. Then come the runs, and from the next page their contents.
struct LayerHeader {
  uint64_t sharedCodeBytes, runCount;
};

std::optional<Header> headerOf(SnapshotFile file) {
  Header header;
  bool isRead = pread(file.descriptor, &header, sizeof header, static_cast<off_t>(file.offset)) == sizeof header;
  return isRead && header.magic == kMagic ? std::optional(header) : std::nullopt;
}

Run pagesOf(uintptr_t base, size_t size) { return {base, alignUp(size, kPageSize)}; }

/// Splits a range into runs that leave out long stretches of zero pages, such as the unused ends of arenas. Those read
/// as zeros again after a restore.
void cutAtGaps(Run whole, std::span<Run> runs) {
  // An estimate of the gap that is worth another mmap at each start.
  constexpr size_t kLeastGap = 32 * kKiB;
  auto run = runs.begin();
  *run = {whole.start, 0};
  for (uintptr_t page = whole.start; page < whole.start + whole.size; page += kPageSize) {
    std::span words(reinterpret_cast<const uint64_t*>(page), kPageSize / sizeof(uint64_t));
    if (std::ranges::none_of(words, std::identity())) continue;
    if (page - (run->start + run->size) >= kLeastGap && run + 1 != runs.end()) *++run = {page, 0};
    run->size = page + kPageSize - run->start;
  }
}

bool mapRun(Run run, int protection, int descriptor, off_t offset) {
  return mmap(reinterpret_cast<void*>(run.start), run.size, protection, MAP_PRIVATE | MAP_FIXED, descriptor, offset) !=
         MAP_FAILED;
}

/// A file on a noexec mount cannot be mapped as code. Its code then lies in plain memory, as the JIT's does.
bool mapCode(Run run, int descriptor, off_t offset) {
  if (mapRun(run, PROT_READ | PROT_EXEC, descriptor, offset)) return true;
  auto* start = reinterpret_cast<void*>(run.start);
  return mmap(start, run.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED &&
         pread(descriptor, start, run.size, offset) == static_cast<ssize_t>(run.size) &&
         mprotect(start, run.size, PROT_READ | PROT_EXEC) == 0;
}

void checkMapped(bool isMapped) {
  if (!isMapped) refuseToStart(concat("Could not map the saved VM: ", std::strerror(errno)));
}

void mapData(std::span<const Run> runs, int descriptor, off_t& offset) {
  for (Run run : runs) {
    if (run.size) checkMapped(mapRun(run, PROT_READ | PROT_WRITE, descriptor, offset));
    offset += static_cast<off_t>(run.size);
  }
}

void mapWhole(const Header& header, SnapshotFile file, size_t codeBytes) {
  auto offset = static_cast<off_t>(file.offset + sizeof header);
  mapData(std::span(header.runs).first(kCodeRun), file.descriptor, offset);
  if (codeBytes) checkMapped(mapCode({kCodeBase, codeBytes}, file.descriptor, offset));
}

void mapLayers(SnapshotFile file) {
  auto offset = static_cast<off_t>(file.offset + sizeof(Header));
  auto read = [&](void* target, size_t size) {
    checkMapped(pread(file.descriptor, target, size, offset) == static_cast<ssize_t>(size));
    offset += static_cast<off_t>(size);
  };
  LayerHeader layer;
  read(&layer, sizeof layer);
  std::vector<Run> runs(layer.runCount);
  read(runs.data(), runs.size() * sizeof(Run));
  SnapshotFile base{file.baseDescriptor, file.baseOffset};
  std::optional<Header> header = headerOf(base);
  if (!header) refuseToStart("The base holds no saved VM");
  mapWhole(*header, base, layer.sharedCodeBytes);
  offset = static_cast<off_t>(alignUp(offset, kPageSize));
  mapData(runs, file.descriptor, offset);
}

template <class T> void appendValues(std::string& bytes, std::span<T> values) {
  bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

/// Those of the metadata and the heap, by address.
std::map<uintptr_t, const uint8_t*> dataPagesOf(Bytes snapshot) {
  std::map<uintptr_t, const uint8_t*> pages;
  const uint8_t* next = snapshot.data() + sizeof(Header);
  for (Run run : std::span(reinterpret_cast<const Header*>(snapshot.data())->runs).first(kCodeRun))
    for (size_t at = 0; at < run.size; at += kPageSize, next += kPageSize) pages[run.start + at] = next;
  return pages;
}

} // namespace

Checked<> writeSnapshot(FunctionRef<Checked<>(Bytes)> append) {
  if (!setAllConstantFields().ok()) return Error{"there is no room for the classes' constants"};
  heap::freeze();
  SnapshotHook::runAll(SnapshotEvent::Saving);
  std::string captured = TRY(capturedProperties());
  Header header{.magic = kMagic};
  header.runs[kCodeRun] = pagesOf(kCodeBase, codeSpace::used().size());
  header.runs[kHeapRun] = pagesOf(kImageHeapBase, heap::image().size());
  // Metadata is measured last, because asking about the others may allocate some.
  cutAtGaps(pagesOf(kMetadataBase, metadata::used().size()), std::span(header.runs).first(kHeapRun));
  if (captured.size() >= sizeof header.capturedProperties) return Error{"the class library read too many properties"};
  captured.copy(header.capturedProperties, captured.size());

  TRY(append({reinterpret_cast<const uint8_t*>(&header), sizeof header}));
  for (Run run : header.runs) TRY(append({reinterpret_cast<const uint8_t*>(run.start), run.size}));
  return {};
}

SnapshotParts partsOf(Bytes snapshot) {
  const auto& runs = reinterpret_cast<const Header*>(snapshot.data())->runs;
  size_t heap = runs[kHeapRun].size, code = runs[kCodeRun].size, metadata = snapshot.size() - heap - code;
  return {snapshot.first(metadata), snapshot.subspan(metadata, heap), snapshot.last(code)};
}

SnapshotLayer layerOver(Bytes base, Bytes snapshot) {
  static constexpr uint8_t kZeros[kPageSize] = {};
  std::map<uintptr_t, const uint8_t*> pages = dataPagesOf(snapshot);
  for (auto [address, old] : dataPagesOf(base)) {
    auto page = pages.try_emplace(address, kZeros).first;
    if (std::memcmp(page->second, old, kPageSize) == 0) pages.erase(page);
  }
  std::vector<Run> runs;
  for (auto [address, contents] : pages) {
    if (runs.empty() || runs.back().start + runs.back().size != address) runs.push_back({address, 0});
    runs.back().size += kPageSize;
  }

  Bytes code = partsOf(snapshot).code;
  size_t alike = std::ranges::mismatch(code, partsOf(base).code).in1 - code.begin();
  // The executable's own segment of code must not be empty.
  SnapshotLayer layer{.sharedCodeBytes = std::min(alike, std::max<size_t>(code.size(), 1) - 1) / kPageSize * kPageSize};
  const LayerHeader header{layer.sharedCodeBytes, runs.size()};
  appendValues(layer.pages, snapshot.first(sizeof(Header)));
  appendValues(layer.pages, std::span(&header, 1));
  appendValues(layer.pages, std::span(runs));
  layer.pages.resize(alignUp(layer.pages.size(), kPageSize));
  for (auto [address, contents] : pages) appendValues(layer.pages, Bytes(contents, kPageSize));
  return layer;
}

bool canRestore(SnapshotFile file) {
  std::optional<Header> header = headerOf(file);
  return header && servesOptions(header->capturedProperties);
}

bool mapSnapshot(SnapshotFile file) {
  std::optional<Header> header = headerOf(file);
  if (!header) return false;
  if (file.baseDescriptor >= 0)
    mapLayers(file);
  else
    mapWhole(*header, file, host.mappedCodeBytes ? 0 : header->runs[kCodeRun].size);
  // Later allocations fill the gaps between the runs, so those must be writable too.
  commitSpaceOrDie(kMetadataBase, metadata::used().size());
  return true;
}

} // namespace jaot
