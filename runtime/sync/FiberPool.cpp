#include "runtime/sync/FiberPool.h"

#include "runtime/base/Options.h"
#include "runtime/frames/Frames.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/model/Upcalls.h"
#include "runtime/sync/IdleStacks.h"
#include "runtime/sync/PackedFrames.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <sys/mman.h>
#include <sys/resource.h>

namespace jaot::fibers {
namespace {

/// Estimates. A resident fiber takes at least a page and a page table, so the usual number take some 8 MB, and the most
/// 128 MB.
constexpr size_t kUsuallyResident = 1024, kMostResident = 16 * kUsuallyResident;
/// This spreads the cost of a system call.
constexpr size_t kEvictedAtOnce = 64;
/// What one page of page tables maps. Releasing all of that lets the kernel free the table too.
constexpr size_t kTableSpan = 2 * kMiB;
/// Where in a page the two stacks start. Most are shallow, and then both fit in that page. The split is an estimate.
constexpr size_t kOriginInPage = 3 * kKiB;

/// Far from where the system puts mappings, so that a stack that is unmapped finds its addresses free again.
constexpr uintptr_t kStacksBase = 0x2000'0000'0000;
/// An estimate of the largest frame of native code that could skip over it.
constexpr size_t kGuardBytes = 16 * kKiB;

size_t spanBytes() { return alignUp(2 * vmOptions.stackBytes, kTableSpan); }

/// The tighter of the limits that count a mapping whether or not it is touched.
rlim_t mappingLimit() {
  rlimit all{}, writable{};
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &writable);
  return std::min(all.rlim_cur, writable.rlim_cur);
}

/// Usually all stacks are one mapping, which is quickest. Once they are sparse, each is mapped only while it is
/// resident, and without its lowest pages, which are then a guard.
constinit std::atomic<bool> isSparse = false;

struct Pool {
  Pool() {
    // An estimate, which leaves nearly all of the limit to the heap and to running fibers.
    constexpr size_t kShareOfLimit = 32;
    rlim_t limit = mappingLimit();
    if (limit != RLIM_INFINITY) isSparse = true;
    mostResident = std::min(kMostResident, limit / kShareOfLimit / spanBytes());
  }

  size_t residentLimit() const { return std::min(mostResident, kUsuallyResident + 2 * recurring); }

  size_t mostResident;
  /// How many living fibers have come back from being packed. They are likely to go on taking turns, so each makes room
  /// for two more to stay resident.
  std::atomic<size_t> recurring = 0;
  Mutex lock{"fiber pool"};
  /// Fibers never move, and are never freed.
  std::unique_ptr<Fiber[]> slabs[kMostFibers / kFibersPerSlab];
  std::atomic<uint32_t> count = 0;
  std::vector<Fiber*> spare;
  /// The queue of second-chance eviction: a fiber that has run since it was queued goes to the back again.
  std::deque<Fiber*> resident;
  std::atomic<size_t> residentCount = 0;
};

/// Counts the times that idle frames may have been changed in a pause.
uint32_t frameChanges = 0;

constinit std::atomic<Pool*> madePool = nullptr;

Pool& pool() {
  static Pool& instance = *(madePool = new Pool);
  return instance;
}

size_t bytesBelowOrigin() { return spanBytes() / 2 + ThreadRecord::kInterpreterSlackBytes + kOriginInPage; }
char* spanOf(const Fiber& fiber) { return fiber.origin - bytesBelowOrigin(); }

bool mapStacks(char* start, size_t size) {
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap(start, size, PROT_READ | PROT_WRITE, kFlags, -1, 0) == MAP_FAILED) return false;
  madvise(start, size, MADV_NOHUGEPAGE);
  return true;
}

bool addSlab() {
  ASSERT(pool().lock.isHeld());
  Pool& fibers = pool();
  uint32_t first = fibers.count;
  if (first / kFibersPerSlab == std::size(fibers.slabs)) return false;
  auto* start = reinterpret_cast<char*>(kStacksBase + first * spanBytes());
  bool isMapped = !isSparse && mapStacks(start, kFibersPerSlab * spanBytes());
  auto& slab = fibers.slabs[first / kFibersPerSlab] = std::make_unique<Fiber[]>(kFibersPerSlab);
  for (uint32_t i = kFibersPerSlab; i-- > 0;) {
    slab[i].number = first + i;
    slab[i].isMapped = isMapped;
    slab[i].origin = start + i * spanBytes() + bytesBelowOrigin();
    fibers.spare.push_back(&slab[i]);
  }
  fibers.count += kFibersPerSlab;
  return true;
}

void queueResident(Fiber& fiber) {
  std::lock_guard guard(pool().lock);
  pool().resident.push_back(&fiber);
  pool().residentCount = pool().resident.size();
}

std::vector<Fiber*> takeOldestResident(size_t kept) {
  std::lock_guard guard(pool().lock);
  std::deque<Fiber*>& resident = pool().resident;
  if (resident.size() <= kept) return {};
  auto end = resident.begin() + std::min(kEvictedAtOnce, resident.size());
  std::vector<Fiber*> oldest(resident.begin(), end);
  resident.erase(resident.begin(), end);
  pool().residentCount = resident.size();
  return oldest;
}

bool makeResident(Fiber& fiber) {
  ASSERT(fiber.lock.isHeld());
  if (!fiber.isMapped && !mapStacks(spanOf(fiber) + kGuardBytes, spanBytes() - kGuardBytes)) return false;
  fiber.isMapped = true;
  if (!std::exchange(fiber.isResident, true)) queueResident(fiber);
  return true;
}

std::span<uint64_t> framesOf(const Fiber& fiber) {
  return {static_cast<uint64_t*>(fiber.other.pointer), reinterpret_cast<uint64_t*>(fiber.framesEnd)};
}

/// The newest frames are cold where many fibers take turns, and each is found only through the one before.
void prefetchFrames(const Fiber& fiber, size_t mostBytes) {
  constexpr size_t kWordsPerLine = 8;
  std::span<uint64_t> words = framesOf(fiber);
  for (size_t i = 0; i < std::min(words.size(), mostBytes / sizeof(uint64_t)); i += kWordsPerLine)
    __builtin_prefetch(&words[i]);
}

uintptr_t originOf(const Fiber& fiber) { return reinterpret_cast<uintptr_t>(fiber.origin); }

void unpackTo(std::span<uint64_t> words, const Fiber& fiber) {
  packedFrames::unpack(framesField.get(fiber.pinned.chunk)->elements<uint32_t>(), originOf(fiber), words);
}

/// Does nothing if the fiber has run lately or meanwhile, or if the heap is full.
void packIfIdle(Fiber& fiber) {
  std::unique_lock guard(fiber.lock);
  if (fiber.state != Fiber::State::Parked || fiber.hasRun) return;
  uint32_t parks = fiber.parks, changes = frameChanges;
  std::vector<uint32_t> cells = packedFrames::pack(framesOf(fiber), originOf(fiber));
  guard.unlock();
  Result<Array*> frames = heap::allocateArray(primitiveArrayClass(BasicType::Int), static_cast<int32_t>(cells.size()));
  takePendingException();
  guard.lock();
  if (!frames.ok() || fiber.state != Fiber::State::Parked || fiber.parks != parks || frameChanges != changes) return;
  std::ranges::copy(cells, (*frames)->data<uint32_t>());
  framesField.set(fiber.pinned.chunk, *frames);
  fiber.state = Fiber::State::Packed;
}

/// Returns how many fibers lost their pages. Each release costs a TLB shootdown, so neighbours are released together.
size_t evict(std::vector<Fiber*> fibers) {
  std::ranges::for_each(fibers, [](Fiber* fiber) { packIfIdle(*fiber); });
  std::ranges::sort(fibers, {}, &Fiber::origin);
  std::vector<std::unique_lock<Mutex>> guards;
  std::span<char> run;
  bool unmaps = isSparse;
  size_t released = 0;
  auto releaseRun = [&] {
    if (unmaps && !run.empty())
      munmap(run.data(), run.size());
    else
      discardWholePages(run.data(), run.size());
    guards.clear();
  };
  for (Fiber* fiber : fibers) {
    std::unique_lock guard(fiber->lock);
    bool needsPages = fiber->state == Fiber::State::Running || fiber->state == Fiber::State::Parked;
    if (std::exchange(fiber->hasRun, false) || needsPages) {
      queueResident(*fiber);
      continue;
    }
    if (spanOf(*fiber) != run.data() + run.size()) {
      releaseRun();
      run = {spanOf(*fiber), 0};
    }
    run = {run.data(), run.size() + spanBytes()};
    fiber->isResident = false;
    fiber->isMapped = !unmaps;
    guards.push_back(std::move(guard));
    ++released;
  }
  releaseRun();
  return released;
}

} // namespace

Fiber& withNumber(uint32_t number) { return pool().slabs[number / kFibersPerSlab][number % kFibersPerSlab]; }

Fiber& withLockId(uint32_t lockId) { return withNumber((lockId >> status::kOwnerShift) - ThreadRecord::kMostThreads); }

Fiber* acquire() {
  std::unique_lock guard(pool().lock);
  if (pool().spare.empty() && !addSlab()) return nullptr;
  Fiber& fiber = *pool().spare.back();
  pool().spare.pop_back();
  guard.unlock();
  if (!noteResumed(fiber)) {
    noteEnded(fiber);
    return nullptr;
  }
  char* span = spanOf(fiber);
  fiber.other = {.base = fiber.origin,
                 .limit = reinterpret_cast<uintptr_t>(span + kGuardBytes + ThreadRecord::kReserveBytes),
                 .interpreterBase = reinterpret_cast<Slot*>(fiber.origin),
                 .interpreterEnd = reinterpret_cast<Slot*>(span + spanBytes() - ThreadRecord::kInterpreterSlackBytes),
                 .fiber = &fiber,
                 .lockId = (ThreadRecord::kMostThreads + fiber.number) << status::kOwnerShift};
  return &fiber;
}

void guardStacks() {
  if (isSparse.exchange(true) || !madePool) return;
  std::unique_lock poolGuard(pool().lock);
  uint32_t count = pool().count;
  poolGuard.unlock();
  for (uint32_t number = 0; number < count; ++number) {
    Fiber& fiber = withNumber(number);
    std::lock_guard guard(fiber.lock);
    if (fiber.isMapped) munmap(spanOf(fiber), fiber.isResident ? kGuardBytes : spanBytes());
    fiber.isMapped = fiber.isResident;
  }
}

bool unpack(Fiber& fiber) {
  if (!makeResident(fiber)) return false;
  if (fiber.state != Fiber::State::Packed) return true;
  unpackTo(framesOf(fiber), fiber);
  framesField.set(fiber.pinned.chunk, nullptr);
  if (!std::exchange(fiber.wasUnpacked, true)) ++pool().recurring;
  fiber.state = Fiber::State::Parked;
  return true;
}

void withIdleStack(Fiber& fiber, bool mayChange, FunctionRef<void(const StoppedStack&)> visit) {
  ASSERT(threads::isWorldStopped());
  StoppedStack stack{fiber.other.pointer, fiber.other.base, fiber.other.topFrame};
  frameChanges += mayChange;
  if (fiber.state == Fiber::State::Parked) return prefetchFrames(fiber, kPageSize), visit(stack);
  [[clang::no_destroy]] static constinit std::vector<uint64_t> words;
  words.resize(framesOf(fiber).size());
  unpackTo(words, fiber);
  std::vector<uint64_t> before = mayChange ? words : std::vector<uint64_t>();
  stack.displacement = reinterpret_cast<char*>(words.data()) - static_cast<char*>(fiber.other.pointer);
  visit(stack);
  if (!mayChange || words == before) return;
  // Packing them again might need a longer array, and nothing can be allocated now.
  std::lock_guard guard(fiber.lock);
  if (!unpack(fiber)) fatal("the system has no room for the stack of a virtual thread");
  std::ranges::copy(words, framesOf(fiber).begin());
}

bool noteResumed(Fiber& fiber) {
  std::lock_guard guard(fiber.lock);
  if (!unpack(fiber)) return false;
  // An estimate of the frames that it returns through first.
  if (fiber.state == Fiber::State::Parked) prefetchFrames(fiber, kKiB);
  idleStacks::unsettle(fiber);
  fiber.state = Fiber::State::Running;
  fiber.hasRun = true;
  return true;
}

void noteParked(Fiber& fiber) {
  std::lock_guard guard(fiber.lock);
  ASSERT(fiber.state == Fiber::State::Running);
  fiber.framesEnd = freeInterpreterStack(fiber.other.topFrame, fiber.other.interpreterBase);
  fiber.state = Fiber::State::Parked;
  ++fiber.parks;
  idleStacks::add(fiber);
}

void noteEnded(Fiber& fiber) {
  std::lock_guard guard(fiber.lock);
  fiber.state = Fiber::State::Spare;
  fiber.pinned = {};
  if (std::exchange(fiber.wasUnpacked, false)) --pool().recurring;
  std::lock_guard poolGuard(pool().lock);
  pool().spare.push_back(&fiber);
}

void trimResident() {
  ASSERT_MAY_SAFEPOINT();
  if (size_t limit = pool().residentLimit(); pool().residentCount > limit) evict(takeOldestResident(limit));
}

bool evictAllIdle() {
  size_t released = 0;
  // Twice round the queue, since a fiber's first visit may only use up its second chance.
  for (size_t batches = 2 * (pool().residentCount / kEvictedAtOnce + 1); batches > 0; --batches)
    released += evict(takeOldestResident(0));
  return released > 0;
}

} // namespace jaot::fibers
