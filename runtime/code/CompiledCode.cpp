// The code space. Saved code is mapped from the snapshot; new code follows it, in memory that is mapped twice so that
// no address is both writable and executable.
#include "runtime/code/CompiledCode.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <sys/mman.h>

#include "runtime/base/Options.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/threads/Thread.h"

namespace jaot {
namespace {

/// A granule is the size of a few typical methods, so a lookup follows few links. A region's table then takes 8 KB.
constexpr unsigned kGranuleShift = 9, kRegionShift = 20;
constexpr uintptr_t kGranule = 1 << kGranuleShift;

/// For each granule of one region of the space, the first code that reaches into it.
struct Region {
  MetaPtr<CompiledCode> first[1 << (kRegionShift - kGranuleShift)];
};

/// A place in the list of all code, which is in the order of addresses.
using Link = MetaPtr<CompiledCode>;

struct Space {
  uintptr_t top = kCodeBase;
  Link first;
  MetaPtr<Link> end = &first;
  MetaPtr<Region> regions[((kCodeEnd - kCodeBase) >> kRegionShift) + 1];
};

constinit Saved<Space> space{"code space"};

/// Where this process's own code starts, and its writable view.
uintptr_t freshBase = 0;
char* writableView = nullptr;
Link* freshCode = nullptr;

/// The first part of this process's code that is yet to become a huge page.
uintptr_t nextHugePage = 0;

/// The room that unloaded code left: each starts at an address, and ends at the code that its link leads to.
[[clang::no_destroy]] std::map<Link*, uintptr_t> gaps;
/// Where the code that was allocated last belongs.
Link* allocatedAt = nullptr;

MetaPtr<Region>& regionAt(uintptr_t address) { return space->regions[(address - kCodeBase) >> kRegionShift]; }

MetaPtr<CompiledCode>& firstCodeAt(uintptr_t address) {
  return regionAt(address)->first[((address - kCodeBase) >> kGranuleShift) % std::size(Region{}.first)];
}

bool mapFreshCode() {
  uintptr_t base = alignUp(space->top, kPageSize);
  size_t size = kCodeEnd - base;
  // A huge page must be aligned both in the shared memory and at its address.
  size_t skipped = base % kHugePageSize;
  // Anonymous memory, because perf looks only such code up in its map.
  void* shared =
      mmap(nullptr, skipped + size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shared == MAP_FAILED) return false;
  char* view = static_cast<char*>(shared) + skipped;
  auto* code = reinterpret_cast<void*>(base);
  if (mremap(view, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, code) == MAP_FAILED ||
      mprotect(code, size, PROT_READ | PROT_EXEC) != 0) {
    munmap(shared, skipped + size);
    return false;
  }
  writableView = view;
  nextHugePage = alignUp(base, kHugePageSize);
  space->top = freshBase = base;
  freshCode = space->end;
  return true;
}

void forEachGranule(const CompiledCode* code, FunctionRef<void(uintptr_t)> visit) {
  for (uintptr_t address = code->firstAddress() & -kGranule; address < code->start + code->size; address += kGranule)
    visit(address);
}

void unlink(Link* link) {
  CompiledCode* code = *link;
  *link = code->next;
  forEachGranule(code, [&](uintptr_t granule) {
    if (firstCodeAt(granule) == code)
      firstCodeAt(granule) = code->next && code->next->firstAddress() < granule + kGranule ? code->next.get() : nullptr;
  });
  gaps.erase(&code->next);
  gaps.try_emplace(link, code->firstAddress());
}

/// A service runs megabytes of code for each request, which small pages cannot keep in the processor's TLB. Linux gives
/// shared memory huge pages only when asked in this way, since 6.1; a refusal leaves the small ones.
void preferHugePages() {
  constexpr int kCollapse = 25; // MADV_COLLAPSE, which the C library's headers may lack
  for (; space->top >= nextHugePage + kHugePageSize / 2; nextHugePage += kHugePageSize)
    madvise(reinterpret_cast<void*>(nextHugePage), kHugePageSize, kCollapse);
}

struct alignas(uint64_t) RecentSite {
  MetaPtr<CompiledCode> code;
  uint32_t index = 0;
};

/// By return address: a program that throws much walks the same frames again and again. The size is an estimate.
constinit std::atomic<RecentSite> recentSites[509];

std::optional<CodePosition> siteReturningTo(uintptr_t returnAddress) {
  std::atomic<RecentSite>& recent = recentSites[static_cast<uint32_t>(returnAddress) % std::size(recentSites)];
  if (auto [code, index] = recent.load(std::memory_order_acquire); code)
    if (ReturnSite site = code->site(index); code->start + site.returnOffset == returnAddress)
      return CodePosition{code, site};
  // A call that never returns may be the last instruction.
  CompiledCode* code = codeSpace::find(returnAddress - 1);
  std::optional<uint32_t> index = code ? code->indexOfSite(returnAddress - code->start) : std::nullopt;
  if (!index) return std::nullopt;
  recent.store({code, *index}, std::memory_order_release);
  return CodePosition{code, code->site(*index)};
}

} // namespace

void codeSpace::initialize() {
  uintptr_t start = kCodeBase + alignUp(host.mappedCodeBytes, kPageSize);
  reserveSpace(start, kCodeEnd - start, PROT_NONE);
}

Bytes codeSpace::used() { return {reinterpret_cast<const uint8_t*>(kCodeBase), space->top - kCodeBase}; }

std::optional<codeSpace::Allocation> codeSpace::allocate(size_t size, size_t alignment) {
  ASSERT(placementLock.isHeld());
  if (!writableView && !mapFreshCode()) return std::nullopt;
  auto gap = std::ranges::find_if(
      gaps, [&](const auto& each) { return alignUp(each.second, alignment) + size <= (*each.first)->firstAddress(); });
  allocatedAt = gap == gaps.end() ? space->end.get() : gap->first;
  uintptr_t& free = gap == gaps.end() ? space->top : gap->second;
  uintptr_t address = alignUp(free, alignment);
  if (address + size > kCodeEnd) return std::nullopt;
  free = address + size;
  return Allocation{address, writableAt(address)};
}

char* codeSpace::writableAt(uintptr_t address) {
  ASSERT(writableView && address >= freshBase);
  return writableView + (address - freshBase);
}

void codeSpace::add(CompiledCode* code) {
  ASSERT(placementLock.isHeld());
  __builtin___clear_cache(reinterpret_cast<char*>(code->start), reinterpret_cast<char*>(code->start + code->size));
  code->next = *allocatedAt;
  std::atomic_thread_fence(std::memory_order_release);
  *allocatedAt = code;
  if (auto gap = gaps.extract(allocatedAt))
    gaps.emplace(&code->next, gap.mapped());
  else
    space->end = &code->next;
  forEachGranule(code, [&](uintptr_t granule) {
    if (!regionAt(granule)) regionAt(granule) = new (metadata::allocate(sizeof(Region))) Region;
    if (!firstCodeAt(granule) || firstCodeAt(granule)->start > code->start) firstCodeAt(granule) = code;
  });
  if (!code->isAheadOfTime) preferHugePages();
}

void codeSpace::release(FunctionRef<bool(CompiledCode*)> shouldFree) {
  ASSERT(threads::isWorldStopped());
  if (!freshCode) return;
  for (std::atomic<RecentSite>& recent : recentSites) recent.store({}, std::memory_order_relaxed);
  Link* link = freshCode;
  while (CompiledCode* code = *link) {
    if (shouldFree(code))
      unlink(link);
    else
      link = &code->next;
  }
  space->end = link;
  if (auto last = gaps.extract(link)) space->top = last.mapped();
}

CompiledCode* codeSpace::find(uintptr_t address) {
  if (!isCompiledCode(address) || !regionAt(address)) return nullptr;
  for (CompiledCode* code = firstCodeAt(address); code && code->firstAddress() <= address; code = code->next)
    if (address < code->start + code->size) return code;
  return nullptr;
}

CompiledCode* codeSpace::first() { return space->first; }

void codeSpace::forEach(FunctionRef<void(CompiledCode*)> visit) {
  for (CompiledCode* code = space->first; code; code = code->next) visit(code);
}

LoopFunction CompiledCode::loopFunctionAt(int32_t bci) const {
  if (osrBci == bci) return reinterpret_cast<LoopFunction>(start);
  for (LoopEntry entry : loopEntries)
    if (std::cmp_equal(entry.bci, bci)) return reinterpret_cast<LoopFunction>(start + entry.offset);
  return nullptr;
}

std::string nameOfCode(const Method* method, int32_t osrBci) {
  return osrBci == kWholeMethod ? method->qualifiedName() : concat(method->qualifiedName(), " at loop ", osrBci);
}

CodePosition findReturnSite(uintptr_t returnAddress) {
  if (std::optional<CodePosition> position = siteReturningTo(returnAddress)) return *position;
  fatal(concat("no call in compiled code returns to ", returnAddress));
}

bool throwForNullCheck(const void* faultAddress, void* signalContext) {
  uintptr_t returnAddress = processor::programCounterOf(signalContext) + ReturnSite::kDistanceFromNullCheck;
  std::optional<CodePosition> position = siteReturningTo(returnAddress);
  if (reinterpret_cast<uintptr_t>(faultAddress) >= kPageSize || !position || !position->site.isNullCheck) return false;
  processor::divertToCall(signalContext, addressOf(Entrypoint::throwNullPointer), returnAddress);
  return true;
}

} // namespace jaot
