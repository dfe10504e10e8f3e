#include "runtime/heap/References.h"

#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/Sizing.h"
#include "runtime/threads/Thread.h"

#include <atomic>

namespace jaot::heap {
namespace {

/// A field of a Reference class, found from an instance so that nothing is loaded.
class ReferenceField {
public:
  constexpr ReferenceField(std::string_view holder, std::string_view name) : holder_(holder), name_(name) {}

  Field* of(Object* reference) {
    Field* field = ifFound();
    return field ? field : find(reference->klass);
  }
  template <class T> T* in(Object* reference) { return reference->at<T>(of(reference)->offset); }
  Field* ifFound() const { return field_.load(std::memory_order_acquire); }

private:
  Field* find(Class* klass) {
    while (klass->name != holder_) klass = klass->super;
    return field_ = klass->findField(name_);
  }

  std::string_view holder_, name_;
  std::atomic<Field*> field_ = nullptr;
};

constexpr std::string_view kReference = "java/lang/ref/Reference", kSoftReference = "java/lang/ref/SoftReference";
constinit ReferenceField referentField{kReference, "referent"}, nextField{kReference, "next"},
    discoveredField{kReference, "discovered"}, timestampField{kSoftReference, "timestamp"},
    clockField{kSoftReference, "clock"};

int64_t softClock = 0;
std::atomic<Object*> pendingList = nullptr;
std::atomic<uint32_t> announcements = 0;

/// What a snapshot holds must not depend on when collections happened, so a build treats every referent as strong.
bool clearsReferents = true;
const SnapshotHook keepReferents{SnapshotEvent::BuildStarts, [] { clearsReferents = false; }};

const RootSet pendingRoot{RootSet::Strength::Strong, [](RootSet::Visitor visit) { pendingList = visit(pendingList); }};

void store(Ref* slot, Object* value) {
  *slot = value;
  markCard(slot);
}

void addPending(Object* reference) { store(discoveredField.in<Ref>(reference), pendingList.exchange(reference)); }

/// Updates the referents that were reached, and leaves the other references in the list.
void dropReached(std::vector<Object*>& references, Liveness& tracer) {
  std::erase_if(references, [&](Object* reference) {
    Ref* slot = referentSlot(reference);
    Object* referent = tracer.survivor(slot->get());
    if (referent && (referent != slot->get() || isYoung(referent))) store(slot, referent);
    return referent != nullptr;
  });
}

void clearUnreached(std::vector<Object*>& references, Liveness& tracer) {
  dropReached(references, tracer);
  for (Object* reference : std::exchange(references, {})) {
    if (std::exchange(*referentSlot(reference), nullptr).get()) addPending(reference);
  }
}

/// SoftReference.get stamps a reference with this clock, which counts milliseconds from the first collection.
void advanceSoftClock() {
  static const int64_t origin = sizing::nanoseconds();
  Field* clock = clockField.ifFound();
  if (!clock) return;
  softClock = (sizing::nanoseconds() - origin) / 1'000'000;
  clock->holder->mirror()->set(clock->offset, softClock);
}

} // namespace

Ref* referentSlot(Object* reference) { return referentField.in<Ref>(reference); }

bool References::keepsSoftReferent(Object* reference) const {
  // As on HotSpot, an unused referent lasts so long for each free megabyte.
  clockField.of(reference);
  if (softPolicy_ == SoftPolicy::ClearAll) return false;
  int64_t idle = softClock - *timestampField.in<int64_t>(reference);
  auto freeMiB = static_cast<int64_t>((excessOf(maxBytes(), liveBytes_)) / kMiB);
  return softPolicy_ == SoftPolicy::KeepAll || idle <= freeMiB * vmOptions.softMillisecondsPerMiB;
}

bool References::isWeak(Object* reference) {
  if (!clearsReferents) return false;
  switch (reference->klass->referenceStrength) {
  case ReferenceStrength::None: return false;
  case ReferenceStrength::Soft:
    if (!keepsSoftReferent(reference)) return true;
    keptSoftReferents_ = true;
    return false;
  // A FinalReference keeps its referent when it becomes inactive, which a non-null `next` shows.
  case ReferenceStrength::Final: return !isResurrecting_ && !nextField.in<Ref>(reference)->get();
  case ReferenceStrength::Weak:
  case ReferenceStrength::Phantom: return true;
  }
}

bool References::discover(Object* reference) {
  if (!isWeak(reference)) return false;
  ReferenceStrength strength = reference->klass->referenceStrength;
  (strength == ReferenceStrength::Final     ? final_
   : strength == ReferenceStrength::Phantom ? phantom_
                                            : weak_)
      .push_back(reference);
  return true;
}

void References::process(Liveness& tracer) {
  clearUnreached(weak_, tracer);
  dropReached(final_, tracer);
  isResurrecting_ = true;
  for (Object* reference : final_) tracer.enqueue(referentSlot(reference));
  tracer.drain();
  for (Object* reference : final_) {
    if (nextField.in<Ref>(reference)->get()) continue;
    store(nextField.in<Ref>(reference), reference);
    addPending(reference);
  }
  // Those that only finalizable objects reach.
  clearUnreached(weak_, tracer);
  clearUnreached(phantom_, tracer);
  advanceSoftClock();
}

bool pendingReferences::exist() { return pendingList != nullptr; }

Object* pendingReferences::take() { return pendingList.exchange(nullptr); }

void pendingReferences::await() {
  Thread::current().blocking([] {
    for (uint32_t seen = announcements; !exist(); seen = announcements) announcements.wait(seen);
  });
}

void pendingReferences::announce() {
  if (!exist()) return;
  ++announcements;
  announcements.notify_all();
  CollectorHook::runAll(CollectorEvent::ReferencesPending);
}

} // namespace jaot::heap
