#include "runtime/heap/Tracer.h"

#include "runtime/heap/DelayLine.h"
#include "runtime/heap/Sizing.h"

namespace jaot::heap {
namespace {

constexpr size_t kRunPiece = 256;

} // namespace

Tracer::Tracer(bool isFull, References& references, unloading::Reachability* loaders)
    : isFull_(isFull), threshold_(isFull ? Space::Old : Space::Survivor), copyLimit_(sizing::copyLimit()),
      references_(references), loaders_(loaders), stackTop_(stackBase()),
      survivorRoom_(isFull ? 0 : sizing::survivorBytes()) {}

void Tracer::scanRun(std::span<Ref> slots) {
  if (slots.size() > kRunPiece) {
    pendingRuns_.push_back(slots.subspan(kRunPiece));
    slots = slots.first(kRunPiece);
  }
  for (size_t i = slots.size(); i-- > 0;) enqueue(&slots[i]);
}

void Tracer::scanSpecial(Object* object) {
  switch (object->klass->kind) {
  case ClassKind::ObjectArray: return scanRun(static_cast<Array*>(object)->elements<Ref>());
  case ClassKind::Mirror: return scanRun(staticReferences(object));
  default:
    Ref* slot = referentSlot(object);
    if (!isCollected(slot->get()) || !references_.discover(object)) enqueue(slot);
  }
}

[[gnu::always_inline]] inline void Tracer::scan(Object* object) {
  const Class* klass = object->klass;
  if (loaders_) [[unlikely]]
    loaders_->reach(object);
  for (ReferenceRun run : klass->references)
    for (Ref *first = object->at<Ref>(run.offset), *slot = first + run.count; slot != first;) enqueue(--slot);
  if (klass->kind != ClassKind::Instance && klass->kind != ClassKind::PrimitiveArray) scanSpecial(object);
}

void Tracer::retain(Object* object) {
  object->status |= status::kPinned;
  retained_.push_back(object);
  scan(object);
}

void Tracer::markLarge(Object* object) {
  LargeHeader& header = LargeHeader::of(object);
  if (header.isMarked || (header.age == LargeHeader::Age::Old && !isFull_)) return;
  header.isMarked = true;
  header.age = header.age == LargeHeader::Age::New && !isFull_ ? LargeHeader::Age::Survivor : LargeHeader::Age::Old;
  if (object->klass->kind == ClassKind::PrimitiveArray) return;
  cleanCards(addressOf(&header), addressOf(&header) + header.bytes);
  scan(object);
}

uintptr_t Tracer::allocateSurvivor(size_t size) {
  if (survivorRoom_ < kBlockSize || size > kBlockSize || !survivors_.openBlock(Space::Survivor, copyLimit_)) return 0;
  survivorRoom_ -= kBlockSize;
  return survivors_.allocate(size);
}

[[gnu::always_inline]] inline std::pair<Object*, bool> Tracer::evacuate(Object* object, Space space) {
  if (isForwarded(object)) return {forwardee(object), spaceAt(addressOf(forwardee(object))) == Space::Survivor};
  bool mayStayYoung = space == Space::Eden && !isFull_;
  if (object->status & status::kPinned) [[unlikely]]
    return {object, mayStayYoung};
  size_t size = sizeAfterMove(object);
  uintptr_t destination = 0;
  if (mayStayYoung) {
    destination = survivors_.allocate(size);
    if (!destination && survivorRoom_ >= kBlockSize) destination = allocateSurvivor(size);
  } else {
    agedLiveBytes_ += size;
  }
  bool staysYoung = destination != 0;
  if (!staysYoung) destination = old_.allocate(size, copyLimit_);
  if (!destination) [[unlikely]] {
    retain(object);
    return {object, mayStayYoung};
  }
  Object* copy = moveObject(object, destination, size);
  scan(copy);
  return {copy, staysYoung};
}

[[gnu::always_inline]] inline std::pair<Object*, bool> Tracer::visit(Object* object) {
  uintptr_t address = addressOf(object);
  Space space = spaceAt(address);
  if (space >= Space::Eden) return evacuate(object, space);
  if (space == Space::Old) {
    // In a young collection every old object is in the bitmap.
    if (!isStart(address)) {
      setStart(address);
      noteLive(address, sizeOf(object));
      scan(object);
    }
    return {object, false};
  }
  if (space == Space::Large) markLarge(object);
  return {object, isYoung(object)};
}

void Tracer::pin(Object* object) {
  if (spaceAt(addressOf(object)) < Space::Eden)
    trace(object);
  else if (!(object->status & status::kPinned))
    retain(object);
}

Object* Tracer::trace(Object* object) { return spaceOf(object) < threshold_ ? object : visit(object).first; }

[[gnu::always_inline]] inline void Tracer::process(Ref* slot) {
  Object* object = slot->get();
  auto [moved, staysYoung] = visit(object);
  if (moved != object) *slot = moved;
  if (staysYoung) markCard(slot);
}

void Tracer::drain() {
  for (;;) {
    // Marking waits for memory more than it works. Copying goes strictly depth first, to keep neighbours together.
    if (isFull_) {
      DelayLine<Ref*, 8> delayed;
      while (stackTop_ != stackBase() || !delayed.isEmpty()) {
        Ref* slot = stackTop_ != stackBase() ? *--stackTop_ : nullptr;
        if (slot) __builtin_prefetch(slot->get());
        slot = delayed.exchange(slot);
        if (slot) process(slot);
      }
    }
    while (stackTop_ != stackBase()) process(*--stackTop_);
    if (pendingRuns_.empty()) {
      Ref* root = loaders_ ? loaders_->nextRoot() : nullptr;
      if (!root) return;
      *root = trace(root->get());
      continue;
    }
    std::span<Ref> run = pendingRuns_.back();
    pendingRuns_.pop_back();
    scanRun(run);
  }
}

bool Tracer::isCollected(Object* object) const {
  Space space = spaceOf(object);
  return space >= Space::Large || (isFull_ && space == Space::Old);
}

Object* Tracer::survivor(Object* object) const {
  if (!isCollected(object)) return object;
  bool isLive = false;
  switch (spaceOf(object)) {
  case Space::Old: isLive = isStart(addressOf(object)); break;
  case Space::Large: isLive = LargeHeader::of(object).isMarked || (!isFull_ && !isYoung(object)); break;
  default:
    if (isForwarded(object)) return forwardee(object);
    isLive = object->status & status::kPinned;
  }
  return isLive ? object : nullptr;
}

void Tracer::finish() {
  survivors_.close();
  old_.close();
  for (Object* object : retained_) {
    object->status &= ~status::kPinned;
    setStart(addressOf(object));
    noteLive(addressOf(object), sizeOf(object));
  }
  constexpr size_t kKeptStack = 256 * kKiB, kReservedStack = table::kEnd - table::kMarkStack;
  if (isFull_) discardPages(table::kMarkStack + kKeptStack, kReservedStack - kKeptStack);
}

} // namespace jaot::heap
