#include "runtime/heap/Marker.h"

#include "runtime/heap/Image.h"
#include "runtime/heap/Roots.h"
#include "runtime/heap/Sizing.h"

namespace jaot::heap {
namespace {

// Estimates.
constexpr size_t kObjectsAtOnce = 512, kPrefetchDepth = 8;

} // namespace

Marker::Marker(size_t liveBytes)
    : owners_(OwnerTracer::make(/*isConcurrent=*/true)), references_(References::SoftPolicy::KeepRecent, liveBytes) {
  ++large::startedCycle;
}

[[gnu::always_inline]] inline void Marker::shade(Object* object) {
  if (!isOld(object) || isReached(object)) return;
  uintptr_t address = addressOf(object);
  if (spaceAt(address) != Space::Large)
    marksAt(address) |= startBit(address);
  else
    LargeHeader::of(object).cycle = large::startedCycle;
  grey_.emplace_back(object);
}

[[gnu::always_inline]] inline void Marker::shadeSoon(Object* object) {
  if (isInImage(object)) return;
  __builtin_prefetch(&marksAt(addressOf(object)));
  shade(toShade_.exchange(object));
}

void Marker::shade(const Ref* slot) { shade(slot->load()); }

void Marker::shade(std::span<Ref> slots) {
  for (const Ref& slot : firstPiece(slots, runs_)) shadeSoon(slot.load());
}

bool Marker::hasUnreachedReferent(Object* reference) const {
  Object* referent = referentSlot(reference)->load();
  return referent && !survivor(referent);
}

void Marker::discover(Object* reference) {
  if (!hasUnreachedReferent(reference)) return;
  if (!(isFinishing_ ? references_.discover(reference) : references_.isWeak(reference)))
    shade(referentSlot(reference));
  else if (!isFinishing_)
    (isYoung(reference) ? youngReferences_ : unchecked_).push_back(reference);
}

[[gnu::always_inline]] inline void Marker::scan(Object* object) {
  const Class* klass = object->klass;
  if (owners_) owners_->noteLive(object);
  for (ReferenceRun run : klass->references)
    for (Ref *slot = object->at<Ref>(run.offset), *end = slot + run.count; slot != end; ++slot) shadeSoon(slot->load());
  switch (klass->kind) {
  case ClassKind::ObjectArray: return shade(static_cast<Array*>(object)->elements<Ref>());
  case ClassKind::Mirror: return shade(staticReferences(object));
  case ClassKind::Reference: return discover(object);
  default: return;
  }
}

void Marker::markSome() {
  if (grey_.empty() && !runs_.empty()) {
    std::span<Ref> run = runs_.back();
    runs_.pop_back();
    shade(run);
  }
  DelayLine<Object*, kPrefetchDepth> toScan;
  for (size_t count = 0;;) {
    Object* object = nullptr;
    if (count < kObjectsAtOnce && !grey_.empty()) {
      object = grey_.back().get();
      grey_.pop_back();
      __builtin_prefetch(object);
      ++count;
    } else if (!toShade_.isEmpty()) {
      shade(toShade_.exchange(nullptr));
      continue;
    } else if (toScan.isEmpty()) {
      break;
    }
    object = toScan.exchange(object);
    if (object) scan(object);
  }
  if (!grey_.empty() || !runs_.empty()) return;
  takesChangedArrays_ = false;
  for (Object* array : std::exchange(changedArrays_, {})) runs_.push_back(static_cast<Array*>(array)->elements<Ref>());
  if (!runs_.empty()) return;
  for (size_t last = excessOf(unchecked_.size(), kObjectsAtOnce); unchecked_.size() > last; unchecked_.pop_back())
    if (hasUnreachedReferent(unchecked_.back())) oldReferences_.push_back(unchecked_.back());
}

void Marker::shadeRoots() {
  roots::forEachPinned(/*isFull=*/true, [&](Object* object) { shade(object); });
  roots::updateStrongUnordered([&](Object* object) { return shade(object), object; }, owners());
  forEachImageRoot(/*isFull=*/true, [&](Ref* slot) {
    if (isYoung(slot->get())) markCard(slot);
    shade(slot);
  });
}

void Marker::add(const MarkingWork& work) {
  grey_.insert(grey_.end(), work.shaded.begin(), work.shaded.end());
  changedArrays_.insert(work.changedArrays.begin(), work.changedArrays.end());
  for (Object* reference : work.references) discover(reference);
}

bool Marker::drainUntil(int64_t deadline) {
  for (;;) {
    while (!isIdle()) {
      markSome();
      if (sizing::nanoseconds() > deadline && !isIdle()) return false;
    }
    while (Ref* root = owners_ ? owners_->nextRoot() : nullptr) shade(root);
    if (isIdle()) return true;
  }
}

bool Marker::tryToFinish(int64_t deadline) {
  if (!drainUntil(deadline)) return false;
  isFinishing_ = true;
  for (const std::vector<Object*>* list : {&oldReferences_, &youngReferences_})
    for (Object* reference : *list) discover(reference);
  drain();
  references_.process(*this);
  roots::updateWeak(/*isFull=*/true, [&](Object* object) { return survivor(object); });
  if (owners_) roots::forgetDead(*owners_);
  return true;
}

} // namespace jaot::heap
