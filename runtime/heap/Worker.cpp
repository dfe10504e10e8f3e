#include "runtime/heap/Worker.h"

#include "runtime/heap/Evacuation.h"

namespace jaot::heap {
namespace {

std::atomic_ref<uint64_t> headerWord(Object* object) { return std::atomic_ref(*object->at<uint64_t>(0)); }

} // namespace

Worker::Worker(Tracing& tracing)
    : tracing_(tracing), isFull_(tracing.isFull), isMarking_(tracing.marker),
      threshold_(isFull_ ? Space::Old : Space::Survivor),
      watched_(isMarking_ || tracing.remembers ? Space::Old : threshold_), hasSurvivorRoom_(!isFull_),
      owners_(isMarking_ ? tracing.marker->owners() : tracing.owners), old_(isMarking_) {
  growStack();
}

Worker::~Worker() { std::free(static_cast<void*>(stack_)); }

// The C library grows a long stack without copying it or touching its new pages.
void Worker::growStack() {
  constexpr size_t kFirstLength = 2048;
  ptrdiff_t bottom = bottom_ - stack_, top = top_ - stack_;
  size_t length = std::max<size_t>(2 * top, kFirstLength);
  void* memory = std::realloc(static_cast<void*>(stack_), length * sizeof(Ref*));
  if (!memory) fatal("the system has no memory for the collector's stack");
  stack_ = static_cast<Ref**>(memory);
  bottom_ = stack_ + bottom;
  top_ = stack_ + top;
  stackEnd_ = stack_ + length;
}

void Worker::enqueue(workerPool::Run slots) {
  slots = firstPiece(slots, pendingRuns_);
  for (size_t i = slots.size(); i-- > 0;) enqueue(&slots[i]);
}

void Worker::flushOldSlots() {
  std::span slots(oldSlots_, std::exchange(oldSlotCount_, 0));
  // The first loops have no branch that depends on a table, so that their cache misses overlap.
  if (isMarking_) {
    for (const Ref* slot : slots) __builtin_prefetch(&marksAt(addressOf(slot->get())));
    for (const Ref* slot : slots)
      if (uintptr_t target = addressOf(slot->get());
          !isMarked(target) && !(std::atomic_ref(marksAt(target)).fetch_or(startBit(target)) & startBit(target)))
        forMarker_.shaded.push_back(*slot);
    return;
  }
  size_t count = 0;
  for (const Ref* slot : slots) {
    slots[count] = slot;
    count += evacuation::mustRemember(slot, addressOf(slot->get()));
    __builtin_prefetch(&evacuation::rememberedAt(addressOf(slot)));
  }
  for (const Ref* slot : slots.first(count)) evacuation::remember(slot, addressOf(slot->get()));
}

[[gnu::always_inline]] inline uintptr_t Worker::nextCard() {
  if (!row_.cards) {
    if (rows_.empty()) rows_ = tracing_.cards->claim();
    if (rows_.empty()) return 0;
    row_ = rows_.front();
    rows_ = rows_.subspan(1);
  }
  uintptr_t card = row_.block + std::countr_zero(row_.cards) * kCardSize;
  row_.cards &= row_.cards - 1;
  __builtin_prefetch(&startsAt(card));
  if (isMarking_) __builtin_prefetch(&marksAt(card));
  __builtin_prefetch(objectAt(card));
  return card;
}

/// The usual card of a hash table, where one of many slots has changed. False if its old slots matter too.
[[gnu::always_inline]] inline bool Worker::scanForYoungElements(uintptr_t card) {
  Object* array = large::find(card);
  if (array->klass->kind != ClassKind::ObjectArray || tracing_.remembers) return false;
  if (isMarking_ && isReached(array)) {
    if (!tracing_.marker->takesChangedArrays()) return false;
    if (std::vector<Object*>& changed = forMarker_.changedArrays; changed.empty() || changed.back() != array)
      changed.push_back(array);
  }
  forEachSlotWithin(array, card, card + kCardSize, [&](Ref* slot) {
    if (spaceOf(*slot) > Space::Old) [[unlikely]]
      enqueue(slot);
  });
  return true;
}

[[gnu::always_inline]] inline void Worker::scanCard(uintptr_t card) {
  if (spaceAt(card) == Space::Large && scanForYoungElements(card)) return;
  // The slots are listed first and sorted without branches, since what they hold cannot be predicted.
  Ref *slots[kSlotsInCard], *young[kSlotsInCard];
  size_t count = 0;
  forEachObjectInCard(card, [&](Object* object) __attribute__((always_inline)) {
    if (isMarking_ && (!isReached(object) || object->klass->kind == ClassKind::Reference)) [[unlikely]]
      return scanCardOfDoubtful(object, card);
    forEachSlotWithin(object, card, card + kCardSize, [&](Ref* slot) { slots[count++] = slot; });
  });
  size_t youngCount = 0, oldCount = oldSlotCount_;
  for (Ref* slot : std::span(slots, count)) {
    Space space = spaceOf(*slot);
    oldSlots_[oldCount] = young[youngCount] = slot;
    youngCount += space > Space::Old;
    oldCount += space == Space::Old;
  }
  if (watched_ == Space::Old) oldSlotCount_ = oldCount;
  if (oldSlotCount_ >= kOldSlotBatch) flushOldSlots();
  for (Ref* slot : std::span(young, youngCount)) enqueue(slot);
}

/// An object that marking has not reached keeps no old one alive, and nor does a referent. If the marker reaches the
/// object later, it will read what that holds then.
void Worker::scanCardOfDoubtful(Object* object, uintptr_t card) {
  bool isLive = isReached(object);
  forEachSlotWithin(object, card, card + kCardSize, [&](Ref* slot) {
    if (!isOld(slot->get()) || (isLive && slot != referentSlot(object)))
      enqueue(slot);
    else if (isLive)
      forMarker_.references.push_back(object);
  });
}

size_t Worker::scanCards() {
  // Estimates: enough slots for their prefetches to overlap, and few enough cards that an idle worker soon gets work.
  constexpr size_t kBatch = 32, kMostCards = 64;
  size_t count = 0;
  while (waiting() < kBatch && count < kMostCards) {
    uintptr_t next = nextCard();
    if (!next && distantCards_.isEmpty() && delayedCards_.isEmpty()) break;
    next = distantCards_.exchange(next);
    for (uintptr_t at = next - kCacheLine; next && at < next + kCardSize; at += kCacheLine)
      __builtin_prefetch(objectAt(at), 0, 2);
    if (uintptr_t card = delayedCards_.exchange(next)) scanCard(card), ++count;
  }
  return count;
}

void Worker::scanSpecial(Object* object) {
  switch (object->klass->kind) {
  case ClassKind::ObjectArray: return enqueue(static_cast<Array*>(object)->elements<Ref>());
  case ClassKind::Mirror: return enqueue(staticReferences(object));
  default:
    Ref* slot = referentSlot(object);
    if (isMarking_ && isOld(slot->get())) return forMarker_.references.push_back(object);
    if (tracing_.isCollected(slot->get())) {
      std::lock_guard guard(tracing_.lock);
      if (tracing_.references.discover(object)) return;
    }
    enqueue(slot);
  }
}

[[gnu::always_inline]] inline void Worker::scan(Object* object) {
  const Class* klass = object->klass;
  if (owners_) [[unlikely]]
    owners_->noteLive(object);
  for (ReferenceRun run : klass->references)
    for (Ref *first = object->at<Ref>(run.offset), *slot = first + run.count; slot != first;) enqueue(--slot);
  if (klass->kind != ClassKind::Instance && klass->kind != ClassKind::PrimitiveArray) scanSpecial(object);
}

void Worker::flushMarked() {
  if (!marked_.bytes) return;
  if (isAlone_)
    noteLive(marked_.block, marked_.lines, marked_.bytes);
  else
    noteLiveAtomically(marked_.block, marked_.lines, marked_.bytes);
  marked_ = {};
}

[[gnu::always_inline]] inline void Worker::mark(Object* object) {
  uintptr_t address = addressOf(object);
  if (isAlone_)
    setStart(address);
  else if (std::atomic_ref(startsAt(address)).fetch_or(startBit(address)) & startBit(address))
    return;
  if (blockStart(address) != marked_.block) flushMarked();
  size_t size = sizeOf(object);
  if (address % kBlockSize + size > kBlockSize) [[unlikely]]
    forEachPart(address, size, noteLiveAtomically);
  else
    marked_ = {blockStart(address), marked_.lines | linesOf(address, size), marked_.bytes + size};
  scan(object);
}

void Worker::markLarge(Object* object) {
  LargeHeader& header = LargeHeader::of(object);
  if (std::atomic_ref(header.isMarked).load()) return;
  if (header.age == LargeHeader::Age::Old && !isFull_) {
    if (isMarking_ && std::atomic_ref(header.cycle).exchange(large::startedCycle) != large::startedCycle)
      forMarker_.shaded.emplace_back(object);
    return;
  }
  {
    std::lock_guard guard(tracing_.lock);
    if (header.isMarked) return;
    header.cycle = large::startedCycle;
    header.age = header.age == LargeHeader::Age::New && !isFull_ ? LargeHeader::Age::Survivor : LargeHeader::Age::Old;
    std::atomic_ref(header.isMarked).store(true);
  }
  if (object->klass->kind == ClassKind::PrimitiveArray) return;
  cleanCards(addressOf(&header), addressOf(&header) + header.bytes);
  scan(object);
}

uintptr_t Worker::allocateSurvivor(size_t size) {
  if (size > kBlockSize) return 0;
  hasSurvivorRoom_ = (tracing_.survivorRoom -= kBlockSize) >= 0;
  return hasSurvivorRoom_ && survivors_.openBlock(Space::Survivor, tracing_.copyLimit) ? survivors_.allocate(size) : 0;
}

/// False if another worker came first, whose header is then in `expected`.
[[gnu::always_inline]] inline bool Worker::replaceHeader(Object* object, Object& expected, Object replacement) const {
  if (isAlone_) {
    *object = replacement;
    return true;
  }
  auto word = std::bit_cast<uint64_t>(expected);
  bool isReplaced = headerWord(object).compare_exchange_strong(word, std::bit_cast<uint64_t>(replacement));
  expected = std::bit_cast<Object>(word);
  return isReplaced;
}

[[gnu::always_inline]] inline std::pair<Object*, bool> Worker::evacuate(Object* object, Space space) {
  bool mayStayYoung = hasEden(space) && !isFull_;
  // Acquires the copy, and its block's entry, that another worker has published by forwarding the object.
  auto header = std::bit_cast<Object>(headerWord(object).load(std::memory_order_acquire));
  if (!isForwarded(&header) && !(header.status & status::kPinned)) {
    size_t size = sizeAfterMove(object, header);
    uintptr_t destination = 0;
    if (mayStayYoung) {
      destination = survivors_.allocate(size);
      if (!destination && hasSurvivorRoom_) destination = allocateSurvivor(size);
    }
    bool staysYoung = destination != 0;
    if (!staysYoung) destination = old_.allocate(size, tracing_.copyLimit);
    if (!destination) [[unlikely]] {
      if (replaceHeader(object, header, {header.klass, header.status | status::kPinned})) {
        retained_.push_back(object);
        scan(object);
      }
    } else if (Object* copy = copyObject(object, header, destination, size);
               replaceHeader(object, header, forwardingTo(copy))) {
      setStart(destination);
      if (space == Space::Aged) agedLiveBytes_ += size;
      copiedBytes_ += size;
      scan(copy);
      return {copy, staysYoung};
    } else if (!survivors_.takeBack(destination, size)) {
      old_.takeBack(destination, size);
    }
  }
  if (!isForwarded(&header)) return {object, mayStayYoung && space == Space::Eden};
  return {forwardee(&header), spaceAt(addressOf(forwardee(&header))) == Space::Survivor};
}

[[gnu::always_inline]] inline std::pair<Object*, bool> Worker::visit(Object* object) {
  uintptr_t address = addressOf(object);
  Space space = spaceAt(address);
  if (space == Space::Recycled && isOld(object)) [[unlikely]]
    return {object, false};
  if (space >= Space::Eden) return evacuate(object, space);
  if (space == Space::Old) {
    if (isFull_ && !isStart(address)) mark(object);
    return {object, false};
  }
  if (space == Space::Large) markLarge(object);
  return {object, isYoung(object)};
}

void Worker::pin(Object* object) {
  if (spaceOf(object) < Space::Eden || isOld(object)) {
    trace(object);
  } else if (!(object->status & status::kPinned)) {
    object->status |= status::kPinned;
    retained_.push_back(object);
    scan(object);
  }
}

Object* Worker::trace(Object* object) { return spaceOf(object) < threshold_ ? object : visit(object).first; }

[[gnu::always_inline]] inline void Worker::process(Ref* slot) {
  Object* object = slot->get();
  auto [moved, staysYoung] = visit(object);
  if (moved != object)
    *slot = moved;
  else if (isMarking_ && spaceOf(object) == Space::Recycled && isOld(object)) [[unlikely]]
    noteOld(slot);
  if (staysYoung) markCard(slot);
}

size_t Worker::drain(size_t most) {
  for (;;) {
    // Marking is bound by cache misses, so it prefetches. With the same for cards, tracing a large hash map took 40%
    // fewer profile samples. The depth of 8 is an estimate.
    // Copying goes strictly depth first, to keep neighbours together.
    if (isFull_) {
      DelayLine<Ref*, 8> delayed;
      while ((most && waiting()) || !delayed.isEmpty()) {
        Ref* slot = most && waiting() ? (--most, *--top_) : nullptr;
        if (slot) __builtin_prefetch(slot->get());
        slot = delayed.exchange(slot);
        if (slot) process(slot);
      }
    }
    for (; most && waiting(); --most) process(*--top_);
    if (!most) return 0;
    top_ = bottom_ = stack_;
    if (pendingRuns_.empty()) {
      size_t cards = tracing_.cards ? scanCards() : 0;
      if (!cards) return most;
      most = excessOf(most, cards * kSlotsPerCard);
      continue;
    }
    workerPool::Run run = pendingRuns_.back();
    pendingRuns_.pop_back();
    enqueue(run);
  }
}

void Worker::offerWork() {
  // An estimate, which bounds the time under the pool's lock.
  constexpr size_t kLargestOffer = 4096;
  // An empty run sends its taker to the cards.
  if (tracing_.cards && tracing_.cards->hasUnclaimed()) return workerPool::offer({{workerPool::Run()}});
  std::vector<workerPool::Run> runs;
  if (!pendingRuns_.empty() && pendingRuns_.front().size() > 1) {
    workerPool::Run& kept = pendingRuns_.front();
    runs.push_back(kept.subspan(kept.size() / 2));
    kept = kept.first(kept.size() / 2);
  }
  for (size_t count = std::min(waiting() / 2, kLargestOffer); count > 0; --count) runs.emplace_back(*bottom_++, 1);
  if (!runs.empty()) workerPool::offer(runs);
}

void Worker::drainSharing(size_t slotsBetweenOffers) {
  while (!drain(slotsBetweenOffers))
    if (workerPool::wantsWork.load(std::memory_order_relaxed)) offerWork();
}

void Worker::finish(CollectionSummary& summary) {
  summary.agedLiveBytes += agedLiveBytes_;
  summary.copiedBytes += copiedBytes_;
  ++summary.workers;
  flushOldSlots();
  survivors_.close();
  old_.close();
  flushMarked();
  for (Object* object : retained_) {
    uintptr_t address = addressOf(object);
    object->status &= ~status::kPinned;
    setStart(address);
    forEachPart(address, sizeOf(object), noteLive);
  }
}

} // namespace jaot::heap
