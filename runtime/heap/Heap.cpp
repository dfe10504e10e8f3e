// Allocation, and the pauses that it leads to.
#include "runtime/heap/Heap.h"

#include "runtime/base/Options.h"
#include "runtime/heap/Collector.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/Copying.h"
#include "runtime/heap/Cycle.h"
#include "runtime/heap/Image.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Nursery.h"
#include "runtime/heap/Recycling.h"
#include "runtime/heap/References.h"
#include "runtime/heap/Regions.h"
#include "runtime/heap/Reservation.h"
#include "runtime/model/Upcalls.h"
#include "runtime/threads/Thread.h"
#include "runtime/threads/ThreadRecord.h"
#include "runtime/threads/ToolEvents.h"

#include <alloca.h>
#include <atomic>

namespace jaot::heap {
namespace {

/// An estimate: a few dozen objects, and little to waste on each of many idle threads.
constexpr size_t kSmallestBuffer = 1 * kKiB;
/// An object or a heap this large turns huge pages on. Estimates: at two and six huge pages, rounding up to whole ones
/// adds about a half at worst.
constexpr size_t kHugeObject = 4 * kMiB, kHugeHeap = 12 * kMiB;
/// An estimate: from this size, wiping the stack costs at most a sixteenth of zeroing the object.
constexpr size_t kLeastSizeToWipe = 256 * kKiB;
/// HotSpot's limit.
constexpr int32_t kLongestArray = INT32_MAX - 2;

/// The Eden block that buffers are being cut from, or 0.
uintptr_t edenBlock = 0;
uint32_t pauseCount = 0;
std::atomic<uint64_t> stressCount = 0;

/// A thread's buffers double as it uses them up and halve with each collection, so idle threads hold little.
struct BufferSize {
  size_t bytes;
  uint32_t pauseCount;
};
constinit thread_local BufferSize bufferSize [[gnu::tls_model("initial-exec")]] = {};
/// -XX:GCStressInterval has counted the objects below this in the thread's buffer.
constinit thread_local uintptr_t countedTop [[gnu::tls_model("initial-exec")]] = 0;

size_t nextBufferSize() {
  size_t bytes = 2 * bufferSize.bytes >> std::min(pauseCount - bufferSize.pauseCount, kBlockShift);
  bufferSize = {std::clamp(bytes, kSmallestBuffer, kBlockSize), pauseCount};
  return bufferSize.bytes;
}

/// The length of a new buffer that starts with an object of `size` bytes.
size_t bufferSizeFor(size_t size) {
  size_t bytes = std::max(size, nextBufferSize());
  if (!vmOptions.gcStressInterval) return bytes;
  // Under stress a collection can come only when a buffer is used up, so a buffer must hold at most about one
  // interval of objects.
  constexpr size_t kSmallObject = 16;
  return std::min(bytes, size + (vmOptions.gcStressInterval - 1) * std::max(kSmallObject, objectAlignment()));
}

/// What bounds an allocation: usually the nursery's size, but right after a collection only -Xmx.
enum class Limit : uint8_t { Nursery, Heap };

bool isWithin(Limit limit) {
  return limit == Limit::Heap || (allocatedBytes < nursery::bytes() && !cycle::wantsPause());
}

bool mayGrow(size_t bytes, Limit limit) {
  return allocationMustSucceed || (isWithin(limit) && sizing::hasRoomFor(bytes));
}

int64_t& takenBytesOf(Thread& thread) { return static_cast<ThreadRecord&>(thread).activity.takenBytes; }

void dropBuffer(Thread& thread) {
  takenBytesOf(thread) = threads::allocatedBytesOf(thread);
  thread.allocationTop = thread.allocationEnd = 0;
}

Object* tryAllocateLarge(size_t size, Limit limit) {
  std::unique_lock guard(allocationLock);
  if (!mayGrow(large::footprint(size), limit)) return nullptr;
  if (size >= kHugeObject) reservation::useHugePages();
  Object* object = large::allocate(size);
  if (!object) return nullptr;
  allocatedBytes += large::footprint(size);
  guard.unlock();
  large::zero(object, size);
  return object;
}

struct Piece {
  std::span<char> bytes;
  bool isZero = false;
};

Piece takeFromBlock(size_t size, size_t wanted, Limit limit) {
  uintptr_t source = edenBlock;
  if (!source || size > kBlockSize - blockAt(source).edenBytes || wanted == kBlockSize) {
    source = mayGrow(kBlockSize, limit) ? blocks::acquire(Space::Eden) : 0;
    if (!source) return {};
    allocatedBytes += kBlockSize;
    if (wanted < kBlockSize) edenBlock = source;
    // Its first use allocates metadata, which must happen at the same point in every build, however collections fall.
    *savedHeap;
  }
  Block& block = blockAt(source);
  std::span bytes(objectAt(source)->at<char>(block.edenBytes), std::min(wanted, kBlockSize - block.edenBytes));
  block.edenBytes += bytes.size();
  return {bytes, !block.isResident};
}

Piece takeFromHole(size_t size, size_t wanted, Limit limit, bool maySkip) {
  std::span<char> bytes = isWithin(limit) ? recycling::take(size, wanted, maySkip) : std::span<char>();
  if (!bytes.empty()) allocatedBytes += bytes.size();
  return {bytes};
}

Object* tryAllocateSmall(Thread& thread, size_t size, Limit limit) {
  std::unique_lock guard(allocationLock);
  // A buffer with much left is kept, and the object gets a piece of its own.
  bool keepsBuffer = thread.allocationEnd - thread.allocationTop > kSmallestBuffer;
  size_t wanted = keepsBuffer ? size : bufferSizeFor(size);
  Piece piece = recycling::isPreferred() ? takeFromHole(size, wanted, limit, /*maySkip=*/false) : Piece();
  if (piece.bytes.empty()) piece = takeFromBlock(size, wanted, limit);
  if (piece.bytes.empty()) piece = takeFromHole(size, wanted, limit, /*maySkip=*/true);
  guard.unlock();
  if (piece.bytes.empty()) return nullptr;

  if (!piece.isZero) std::memset(piece.bytes.data(), 0, piece.bytes.size());
  uintptr_t start = addressOf(piece.bytes.data());
  if (!keepsBuffer) {
    dropBuffer(thread);
    takenBytesOf(thread) += static_cast<int64_t>(piece.bytes.size() - size);
    countedTop = thread.allocationTop = start + size;
    thread.allocationEnd = start + piece.bytes.size();
  }
  return objectAt(start);
}

Object* tryAllocate(Thread& thread, size_t size, Limit limit) {
  return size > kLargestSmallObject ? tryAllocateLarge(size, limit) : tryAllocateSmall(thread, size, limit);
}

void retireAllBuffers() {
  // The rest of a buffer is zero, which is how a parse of its block knows to skip it.
  threads::forEach(dropBuffer);
  edenBlock = 0;
  ++pauseCount;
}

void collectInPause(Collection kind, std::string_view cause) {
  retireAllBuffers();
  runCollection(kind, cause);
}

/// Runs `work` with the world stopped, and then hands over the references that it cleared.
void pause(FunctionRef<void()> work) {
  wipeDeadStack();
  threads::stopTheWorld(work);
  wipeDeadStack();
  pendingReferences::announce();
}

/// Whether emptying sparse blocks would free a third of the old space, and at least 4 MB. Both are estimates.
bool isFragmented() {
  const CollectionSummary& last = lastCollection();
  return last.oldFootprint - last.oldBytes > std::max(last.oldBytes / 2, 4 * kMiB);
}

/// After a full collection: the part of the footprint that a compaction could free at best.
size_t wastedBytes() { return lastCollection().oldFootprint - lastCollection().oldBytes + packingGain(); }

/// Whether compacting would at least double the room that is left, and so halve the full collections to come.
/// A gain of under a 64th of the heap, which is an estimate, is not worth the pause.
bool isWorthCompacting() {
  return excessOf(wastedBytes(), roomyLineBytes()) > std::max(sizing::youngRoom(), maxBytes() / 64);
}

/// Tries ever more thorough collections until there is room. The world is stopped, so no other thread can take that
/// room first.
Object* collectAndAllocate(Thread& thread, size_t size) {
  constexpr std::string_view kCause = "Allocation Failure";
  // Another thread's collection may have come first.
  if (Object* object = tryAllocate(thread, size, Limit::Nursery)) return object;
  if (footprint() >= kHugeHeap) reservation::useHugePages();
  if (blocks::usedBytes() >= kLargeHeap) reservation::useHugePagesForTables();
  if (!sizing::wantsFullCollection(cycle::looksAfterOldSpace())) {
    collectInPause(Collection::Young, kCause);
    if (Object* object = tryAllocate(thread, size, Limit::Heap)) return object;
  }
  for (Collection kind : {Collection::Full, Collection::ClearingSoft}) {
    collectInPause(kind, kCause);
    bool mayFreeMore = lastCollection().keptSoftReferents || lastCollection().hasSettledStacks;
    if (isWorthCompacting()) runCompaction(Compaction::Blocks);
    if (Object* object = tryAllocate(thread, size, Limit::Heap)) return object;
    // Where addresses are short, each compaction frees some that the next can move objects to. Two rounds that gain
    // next to nothing end it.
    for (int idleRounds = 0; idleRounds < 2 && footprint() - wastedBytes() + size <= maxBytes();) {
      size_t before = footprint();
      runCompaction(Compaction::Everything);
      if (Object* object = tryAllocate(thread, size, Limit::Heap)) return object;
      if (footprint() + footprint() / 256 >= before) ++idleRounds;
    }
    if (!mayFreeMore) break;
  }
  recycling::useAllHoles();
  return tryAllocate(thread, size, Limit::Heap);
}

/// Counts the allocation at hand, and those that the thread's buffer has served since it last came here.
void collectUnderStress(Thread& thread) {
  uint64_t count = 1;
  for (; countedTop < thread.allocationTop; countedTop += baseSize(objectAt(countedTop))) ++count;
  uint64_t before = stressCount.fetch_add(count);
  if (before / vmOptions.gcStressInterval == (before + count) / vmOptions.gcStressInterval) return;
  pause([] {
    // Cycles of marking need several young collections in a row.
    const uint64_t fullEvery = vmOptions.stressesMarking ? 64 : 8;
    static uint64_t round = 0;
    if (++round % fullEvery) return collectInPause(Collection::Young, "Stress");
    if (round / fullEvery % 2 == 0) return collectInPause(Collection::Evacuating, "Stress");
    collectInPause(Collection::Full, "Stress");
    runCompaction(Compaction::Everything);
  });
}

/// `writeHeader` gives the object its class and size, which it must have before the next safepoint.
[[gnu::noinline]] Result<Object*> allocateSlowly(Thread& thread, size_t size, FunctionRef<void(Object*)> writeHeader) {
  if (vmOptions.gcStressInterval) collectUnderStress(thread);
  cycle::pace();
  Object* object = tryAllocate(thread, size, Limit::Nursery);
  if (object) {
    writeHeader(object);
    return object;
  }
  // Making the OutOfMemoryError is not worth repeating the collections that have just failed.
  static constinit thread_local bool isExhausted [[gnu::tls_model("initial-exec")]] = false;
  if (!isExhausted)
    pause([&] {
      object = collectAndAllocate(thread, size);
      if (object) writeHeader(object);
    });
  if (object) return object;
  bool wasExhausted = std::exchange(isExhausted, true);
  Thrown thrown = throwOutOfMemory("Java heap space");
  isExhausted = wasExhausted;
  return thrown;
}

template <class T, class WriteHeader> Result<T*> allocate(size_t size, const WriteHeader& writeHeader) {
  ASSERT(threads::isRunning() && size % objectAlignment() == 0);
  ASSERT_MAY_SAFEPOINT();
  Thread& thread = Thread::current();
  T* object = nullptr;
  if (size <= thread.allocationEnd - thread.allocationTop) [[likely]] {
    object = static_cast<T*>(objectAt(std::exchange(thread.allocationTop, thread.allocationTop + size)));
    writeHeader(object);
  } else {
    object =
        static_cast<T*>(TRY(allocateSlowly(thread, size, [&](Object* raw) { writeHeader(static_cast<T*>(raw)); })));
    takenBytesOf(thread) += static_cast<int64_t>(size);
    if (isWanted(ToolEvent::Allocated)) [[unlikely]]
      runToolHooks(ToolEvent::Allocated, {.object = object});
    // The allocator's frames leave copies of the address, which later frames would inherit as roots.
    if (size >= kLeastSizeToWipe) wipeDeadStack();
  }
  // Orders the zeroing and the header before any store that publishes the object.
  std::atomic_thread_fence(std::memory_order_release);
  return object;
}

} // namespace

void initialize() {
  limits::check();
  reservation::initialize();
  blocks::initialize();
  large::initialize();
  sizing::initialize();
}

Result<Object*> allocateInstance(Class* klass) {
  return allocate<Object>(klass->instanceSize, [=](Object* object) { object->klass = klass; });
}

Result<Array*> allocateArray(Class* arrayClass, int32_t length) {
  if (length < 0) return throwNegativeArraySize(length);
  if (length > kLongestArray) return throwOutOfMemory("Requested array size exceeds VM limit");
  return allocate<Array>(arraySize(arrayClass, length), [=](Array* array) {
    array->klass = arrayClass;
    array->length = length;
  });
}

Result<Mirror*> allocateMirror(Class* classClass, uint32_t size, uint32_t staticReferenceCount) {
  return allocate<Mirror>(alignUp<size_t>(size, objectAlignment()), [=](Mirror* mirror) {
    mirror->klass = classClass;
    mirror->size = size;
    mirror->staticReferenceCount = staticReferenceCount;
  });
}

Result<Object*> clone(Object* object) {
  Class* klass = object->klass;
  size_t size = baseSize(object);
  Object* copy =
      klass->isArray() ? TRY(allocateArray(klass, static_cast<Array*>(object)->length)) : TRY(allocateInstance(klass));
  copyValues(copy + 1, object + 1, size - sizeof(Object));
  // A snapshot must not show whether the original had moved.
  if (hashOffset(copy, klass) < size) storedHash(copy) = 0;
  if (klass->kind != ClassKind::PrimitiveArray)
    std::fill(cardOf(addressOf(copy)), cardOf(addressOf(copy) + size - 1) + 1, kDirtyCard);
  std::atomic_thread_fence(std::memory_order_release);
  if (klass->hasFinalizer) TRY(registerFinalizer(copy));
  return copy;
}

[[gnu::noinline]] void wipeDeadStack() {
  // An estimate of how deep the runtime's frames go during a pause.
  constexpr size_t kWipedBytes = 16 * kKiB;
  uintptr_t here = addressOf(__builtin_frame_address(0)), limit = Thread::current().realStackLimit;
  if (here <= limit) return;
  size_t size = std::min(kWipedBytes, here - limit);
  explicit_bzero(alloca(size), size);
}

void collect(std::string_view cause) {
  pause([=] {
    collectInPause(Collection::Full, cause);
    if (isFragmented() || lastCollection().hasSettledStacks) collectInPause(Collection::Full, cause);
    blocks::trim(nursery::bytes());
    large::trim(0);
  });
}

void collectConcurrently(std::string_view cause) {
  uint32_t awaited = cycle::markingsAfterNext();
  while (cycle::markings() < awaited) {
    if (cycle::markingsAfterNext() == awaited && !cycle::request()) return collect(cause);
    pause([=] { collectInPause(Collection::Young, cause); });
    cycle::awaitThread();
  }
}

bool requestMarking() { return cycle::looksAfterOldSpace() && cycle::request(); }

void collectForMetadata(bool clearsSoftReferences) {
  pause([=] {
    collectInPause(clearsSoftReferences ? Collection::ClearingSoft : Collection::Full, "Metadata GC Threshold");
  });
}

void freeze() {
  threads::stopTheWorld([] {
    retireAllBuffers();
    CollectorHook::runAll(CollectorEvent::Starting);
    if (vmOptions.verifyHeap) verifyHeap("before a freeze");
    moveAllToImage();
    releaseEverything();
    if (vmOptions.verifyHeap) verifyHeap("after a freeze");
  });
}

} // namespace jaot::heap
