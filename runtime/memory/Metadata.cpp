#include "runtime/memory/Metadata.h"

#include "frontend/support/Hash.h"
#include "runtime/base/Mutex.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/memory/FreeRanges.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <sys/mman.h>

namespace jaot {
namespace {

struct FreeBlock {
  FreeBlock* next;
};

struct NamedBlock {
  uint64_t hashOfName;
  void* memory;
};

/// kSizeClasses covers the whole space. The other two sizes are estimates: the nodes of tables are under 512 bytes.
constexpr size_t kGranule = 16, kLargestExactSize = 512, kSizeClasses = 160, kSlab = 2 * kWindow;

/// A block whose size is a multiple of this is aligned to it, so that no two arenas share a granule. It is an estimate
/// of what the smallest class needs.
constexpr size_t kArenaGranule = kKiB;
constinit MetaPtr<void> arenaOwners[(kMetadataEnd - kMetadataBase) / kArenaGranule];
std::atomic<size_t> bytesWithOwner = 0;

void setOwnerOfRange(const void* start, size_t size, void* owner) {
  bytesWithOwner += owner ? size : -size;
  std::fill_n(&arenaOwners[(reinterpret_cast<uintptr_t>(start) - kMetadataBase) / kArenaGranule], size / kArenaGranule,
              owner);
}

/// The first thing in the space.
struct Header {
  uintptr_t top;
  /// Small blocks are cut from a slab, so that the nodes of a table lie on few pages.
  uintptr_t slabTop, slabEnd;
  /// What was last skipped in order to start a block on a window. Other large blocks fill it.
  uintptr_t skippedTop, skippedEnd;
  FreeBlock* freeLists[kSizeClasses];
  /// The saved globals lie here, whenever they were made, since each start reads most of them.
  NamedBlock namedBlocks[48];
  size_t namedBytes;
  alignas(kGranule) std::byte namedMemory[4 * kKiB];
};

Header& header() { return *reinterpret_cast<Header*>(kMetadataBase); }

constinit Mutex spaceLock{"metadata space"}, arenaLock{"arenas"}, namedBlockLock{"saved blocks"};
/// Negative if this process has released more of the restored blocks than it has allocated.
ptrdiff_t bytesInUse = 0;

/// Whether freed granules go to `freeGranules`, which merges them but is not saved, or else to the free lists.
bool mergesFreeGranules = true;
const SnapshotHook prepareForSaving{SnapshotEvent::BuildStarts, [] { mergesFreeGranules = false; }};

FreeRanges& freeGranules() {
  ASSERT(spaceLock.isHeld());
  [[clang::no_destroy]] static FreeRanges ranges;
  return ranges;
}

struct SizeClass {
  size_t index, size;
};

/// Small sizes are exact; above them each power of two has four classes.
SizeClass sizeClassOf(size_t size) {
  size = alignUp(std::max(size, kGranule), kGranule);
  if (size <= kLargestExactSize) return {size / kGranule, size};
  size_t stepShift = std::bit_width(size - 1) - 3;
  size = alignUp(size, size_t{1} << stepShift);
  return {kLargestExactSize / kGranule + 4 * (stepShift - 7) + (size >> stepShift) - 4, size};
}

void commitUpTo(uintptr_t end) {
  // An estimate: few system calls, and little that counts against `ulimit -d` unused.
  constexpr size_t kStep = 4 * kMiB;
  static uintptr_t committedEnd = kMetadataBase;
  if (end <= committedEnd) return;
  uintptr_t start = std::exchange(committedEnd, std::min(alignUp(end, kStep), kMetadataEnd));
  commitSpaceOrDie(start, committedEnd - start);
}

uintptr_t takeLarge(size_t size) {
  ASSERT(spaceLock.isHeld());
  size_t alignment = size % kArenaGranule == 0 ? kArenaGranule : kGranule;
  if (uintptr_t block = alignment == kArenaGranule ? freeGranules().take(size) : 0) {
    std::memset(reinterpret_cast<void*>(block), 0, size);
    return block;
  }
  Header& space = header();
  if (uintptr_t block = alignUp(space.skippedTop, alignment); !mergesFreeGranules && block + size <= space.skippedEnd) {
    space.skippedTop = block + size;
    return block;
  }
  if (size % kWindow == 0 && !mergesFreeGranules) {
    alignment = kWindow;
    if (uintptr_t end = alignUp(space.top, kWindow); end - space.top > space.skippedEnd - space.skippedTop) {
      space.skippedTop = space.top;
      space.skippedEnd = end;
    }
  }
  space.top = alignUp(space.top, alignment);
  if (size > kMetadataEnd - space.top) fatal("the metadata space is full");
  commitUpTo(space.top + size);
  return std::exchange(space.top, space.top + size);
}

size_t largestGap() {
  std::lock_guard guard(spaceLock);
  return freeGranules().largest();
}

uintptr_t takeFromSlab(size_t size) {
  Header& space = header();
  if (size > space.slabEnd - space.slabTop) {
    size_t gap = freeGranules().largest(), slab = gap ? std::min(gap, kSlab) : kSlab;
    space.slabTop = takeLarge(slab);
    space.slabEnd = space.slabTop + slab;
  }
  return std::exchange(space.slabTop, space.slabTop + size);
}

} // namespace

void metadata::reserve() { reserveSpace(kMetadataBase, kMetadataEnd - kMetadataBase, PROT_READ); }

void metadata::create() {
  commitUpTo(kMetadataBase + sizeof(Header));
  header().top = alignUp(kMetadataBase + sizeof(Header), kGranule);
}

Bytes metadata::used() { return {reinterpret_cast<const uint8_t*>(kMetadataBase), header().top - kMetadataBase}; }

void* metadata::allocate(size_t size) {
  SizeClass sizeClass = sizeClassOf(size);
  std::lock_guard guard(spaceLock);
  if (sizeClass.size > kMetadataEnd - kMetadataBase) fatal("the metadata space is full");
  bytesInUse += sizeClass.size;
  if (FreeBlock* block = header().freeLists[sizeClass.index]) {
    header().freeLists[sizeClass.index] = block->next;
    return std::memset(block, 0, sizeClass.size);
  }
  return reinterpret_cast<void*>(size <= kLargestExactSize ? takeFromSlab(sizeClass.size) : takeLarge(sizeClass.size));
}

void metadata::release(void* memory, size_t size) {
  ASSERT(reinterpret_cast<uintptr_t>(memory) - kMetadataBase < kMetadataEnd - kMetadataBase);
  SizeClass sizeClass = sizeClassOf(size);
  std::lock_guard guard(spaceLock);
  bytesInUse -= sizeClass.size;
  if (sizeClass.size % kArenaGranule == 0 && mergesFreeGranules)
    return freeGranules().add(reinterpret_cast<uintptr_t>(memory), sizeClass.size);
  FreeBlock*& list = header().freeLists[sizeClass.index];
  list = new (memory) FreeBlock{list};
}

bool metadata::hasRoom(size_t size, size_t reserve) {
  size = sizeClassOf(size).size;
  std::lock_guard guard(spaceLock);
  size_t untouched = kMetadataEnd - header().top;
  if (untouched + freeGranules().total() < size + reserve) return false;
  // Free granules may lie too scattered for large blocks, so some of the reserve must stay in one piece.
  size_t largest = freeGranules().largest();
  return std::max(untouched, largest) >= size + reserve / 2 || (largest >= size && untouched >= reserve / 4);
}

size_t metadata::allocatedBytes() {
  std::lock_guard guard(spaceLock);
  return std::max<ptrdiff_t>(bytesInUse, 0);
}

void metadata::trim() {
  std::lock_guard guard(spaceLock);
  // A program that keeps unloading classes would soon need the pages again. An estimate: twice the least growth
  // that causes an unloading.
  constexpr size_t kKept = 16 * kMiB;
  if (freeGranules().total() <= kKept) return;
  for (auto [size, start] : freeGranules().atLeast(2 * kSlab)) discardWholePages(reinterpret_cast<void*>(start), size);
}

std::string_view metadata::copy(std::string_view text) {
  char* characters = static_cast<char*>(allocate(text.size()));
  std::ranges::copy(text, characters);
  return {characters, text.size()};
}

void* metadata::savedBlock(std::string_view name, size_t size, void (*construct)(void*)) {
  std::lock_guard guard(namedBlockLock);
  Header& space = header();
  uint64_t hash = contentHash(name);
  for (NamedBlock& block : space.namedBlocks) {
    if (block.hashOfName == hash) return block.memory;
    if (block.memory) continue;
    if (size > sizeof space.namedMemory - space.namedBytes) break;
    block = {hash, &space.namedMemory[std::exchange(space.namedBytes, alignUp(space.namedBytes + size, kGranule))]};
    construct(block.memory);
    return block.memory;
  }
  fatal(concat("the metadata space has no room for its ", name));
}

struct Arena::Chunk {
  Chunk* next;
  /// `totalSize` includes the chunks that follow.
  uint32_t size, totalSize;
};

void* Arena::allocate(size_t size, size_t alignment) {
  // Estimates: of a loader and one small class, and of what an arena may leave unused at its end.
  constexpr size_t kFirstChunk = 2 * kKiB, kLargestChunk = 64 * kKiB;
  ASSERT(alignment <= alignof(Chunk));
  std::lock_guard guard(arenaLock);
  // A chunk's end is aligned.
  next_ += -reinterpret_cast<uintptr_t>(next_) % alignment;
  if (size < static_cast<size_t>(end_ - next_)) return std::exchange(next_, next_ + size);

  // Owners can be many, and most have one small class, so their arenas grow slowly.
  uint32_t total = chunks_ ? chunks_->totalSize : 0;
  size_t usual = chunkSize_ ? chunkSize_ : std::min(owner_ ? total / 2 : total + kFirstChunk, kLargestChunk);
  // Gaps between surviving arenas are filled before the space grows.
  if (size_t gap = std::bit_floor(largestGap()); gap >= size + sizeof(Chunk)) usual = std::min(usual, gap);
  uint32_t chunkSize = sizeClassOf(alignUp(size > usual / 4 ? size + sizeof(Chunk) : usual, kArenaGranule)).size;
  chunks_ = new (metadata::allocate(chunkSize)) Chunk{chunks_, chunkSize, total + chunkSize};
  if (owner_) setOwnerOfRange(chunks_, chunkSize, owner_);
  char *block = reinterpret_cast<char*>(chunks_ + 1), *end = reinterpret_cast<char*>(chunks_) + chunkSize;
  if (end - (block + size) > end_ - next_) {
    next_ = block + size;
    end_ = end;
  }
  return block;
}

size_t Arena::usedBytes() const { return chunks_ ? chunks_->totalSize - (end_ - next_) : 0; }

void Arena::setOwner(void* owner) {
  owner_ = owner;
  for (Chunk* chunk = chunks_; chunk; chunk = chunk->next) setOwnerOfRange(chunk, chunk->size, owner);
}

void* Arena::ownerOf(const void* metadata) {
  size_t granule = (reinterpret_cast<uintptr_t>(metadata) - kMetadataBase) / kArenaGranule;
  return granule < std::size(arenaOwners) ? arenaOwners[granule].get() : nullptr;
}

size_t Arena::ownedBytes() { return bytesWithOwner; }

void Arena::releaseAll() {
  if (owner_) setOwner(nullptr);
  for (Chunk* next = std::exchange(*this, {}).chunks_; next;) {
    Chunk* chunk = std::exchange(next, next->next);
    metadata::release(chunk, chunk->size);
  }
}

} // namespace jaot
