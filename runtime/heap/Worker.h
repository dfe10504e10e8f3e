// One thread's share of tracing: it moves the objects in blocks that are being emptied, and marks the rest.
#pragma once

#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/DelayLine.h"
#include "runtime/heap/DirtyCards.h"
#include "runtime/heap/Limits.h"
#include "runtime/heap/Marker.h"
#include "runtime/heap/Nursery.h"
#include "runtime/heap/Regions.h"
#include "runtime/heap/Sizing.h"
#include "runtime/heap/WorkerPool.h"

namespace jaot::heap {

/// An estimate of how many slots take as long to trace as a card.
constexpr size_t kSlotsPerCard = 8;

/// What the workers of one collection have in common.
struct Tracing {
  const bool isFull;
  References& references;
  /// Null unless classes may be unloaded.
  OwnerTracer* const owners = nullptr;
  // These three are for young collections.
  DirtyCards* const cards = nullptr;
  /// Null unless the old space is being marked.
  Marker* const marker = nullptr;
  /// Whether old blocks wait to be evacuated.
  const bool remembers = false;
  const size_t copyLimit = limits::copyLimit();
  std::atomic<ptrdiff_t> survivorRoom = static_cast<ptrdiff_t>(nursery::survivorBytes());
  /// Guards `references` and the headers of large objects.
  Mutex lock{"tracing"};

  /// Whether this collection decides the object's fate.
  bool isCollected(Object* object) const {
    Space space = spaceOf(object);
    return space >= Space::Large || (isFull && space == Space::Old);
  }
};

class alignas(kCacheLine) Worker {
public:
  explicit Worker(Tracing& tracing);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  void pin(Object* object);
  Object* trace(Object* object);
  [[gnu::always_inline]] void enqueue(Ref* slot) {
    if (Space space = spaceOf(*slot); space < threshold_) {
      if (space == watched_) noteOld(slot);
      return;
    }
    __builtin_prefetch(slot->get(), 1);
    *top_++ = slot;
    if (top_ == stackEnd_) [[unlikely]]
      growStack();
  }
  void enqueue(workerPool::Run slots);
  size_t waiting() const { return top_ - bottom_; }

  /// Processes at most `most` slots, of its own and of dirty cards, and returns what is left of that budget: 0 if there
  /// may be more work.
  size_t drain(size_t most);
  /// Makes tracing safe beside other workers from now on, at the price of an atomic operation for each object.
  void expectOthers() { isAlone_ = false; }
  /// Drains, and offers work whenever another worker is idle.
  void drainSharing(size_t slotsBetweenOffers);

  /// Adds what it has marked and copied to the blocks' records.
  void finish(CollectionSummary& summary);
  MarkingWork takeMarkingWork() { return std::move(forMarker_); }

private:
  static constexpr size_t kSlotsInCard = kCardSize / sizeof(Ref);
  /// An estimate of how many misses in the side tables are worth overlapping.
  static constexpr size_t kOldSlotBatch = 128;

  [[gnu::cold, gnu::noinline]] void growStack();
  void noteOld(const Ref* slot) {
    oldSlots_[oldSlotCount_++] = slot;
    if (oldSlotCount_ >= kOldSlotBatch) [[unlikely]]
      flushOldSlots();
  }
  void flushOldSlots();
  /// Scans cards until a batch of slots is waiting, and returns how many.
  size_t scanCards();
  uintptr_t nextCard();
  void scanCard(uintptr_t card);
  bool scanForYoungElements(uintptr_t card);
  void scanCardOfDoubtful(Object* object, uintptr_t card);
  void offerWork();
  void process(Ref* slot);
  /// Returns the object's new address, and whether it stays young.
  std::pair<Object*, bool> visit(Object* object);
  std::pair<Object*, bool> evacuate(Object* object, Space space);
  bool replaceHeader(Object* object, Object& expected, Object replacement) const;
  uintptr_t allocateSurvivor(size_t size);
  void mark(Object* object);
  void markLarge(Object* object);
  void flushMarked();
  void scan(Object* object);
  void scanSpecial(Object* object);

  Tracing& tracing_;
  const bool isFull_;
  const bool isMarking_;
  const Space threshold_;
  /// Old, if references to that matter to the marker or to evacuation; else a space that is not below the threshold.
  const Space watched_;
  bool isAlone_ = true, hasSurvivorRoom_;
  OwnerTracer* const owners_;
  /// Slots are pushed at the top, and offered from the bottom, where they tend to lead to the most work.
  Ref **stack_ = nullptr, **bottom_ = nullptr, **top_ = nullptr, **stackEnd_ = nullptr;
  /// What remains of long arrays.
  std::vector<workerPool::Run> pendingRuns_;
  /// The rows of cards that it has claimed, what remains of the present one, and the cards being prefetched. An
  /// estimate: two cards are 16 cache lines, about as many misses as a core keeps in flight.
  std::span<const DirtyCards::Row> rows_;
  DirtyCards::Row row_{};
  DelayLine<uintptr_t, 2> delayedCards_;
  /// Before that, one line of each card is fetched, so that the walks of the page tables overlap.
  DelayLine<uintptr_t, 8> distantCards_;
  /// Slots that point to the watched space, and have not been acted on.
  const Ref* oldSlots_[kOldSlotBatch + kSlotsInCard];
  size_t oldSlotCount_ = 0;
  MarkingWork forMarker_;
  /// Objects that stay in blocks that are being emptied. They have status::kPinned until `finish`.
  std::vector<Object*> retained_;
  Region survivors_;
  OldAllocator old_;
  /// What has been marked in one block, and is not yet in its record.
  struct {
    uintptr_t block = 0;
    uint64_t lines = 0;
    size_t bytes = 0;
  } marked_;
  size_t agedLiveBytes_ = 0, copiedBytes_ = 0;
};

} // namespace jaot::heap
