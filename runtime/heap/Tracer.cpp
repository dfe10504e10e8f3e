#include "runtime/heap/Tracer.h"

#include "runtime/base/Options.h"

namespace jaot::heap {
namespace {

/// An estimate of how many slots can be traced while a thread wakes. Under stress, workers share work far sooner, to
/// provoke races.
size_t slotsBetweenOffers() { return vmOptions.gcStressInterval ? 64 : 1024; }
/// The first worker goes alone for so many of those intervals. An estimate: waking the others then adds only a few
/// percent.
constexpr size_t kIntervalsAlone = 32;

} // namespace

Tracer::Tracer(Tracing& tracing)
    : tracing_(tracing), leader_(tracing), slotsAlone_(kIntervalsAlone * slotsBetweenOffers()) {
  // With so many cards it is known already that there will be work to share.
  if (tracing.cards && tracing.cards->count() * kSlotsPerCard > slotsAlone_) slotsAlone_ = 1;
}

void Tracer::drainSlots() {
  if (slotsAlone_) {
    slotsAlone_ = leader_.drain(slotsAlone_);
    if (slotsAlone_) return;
    if (!workerPool::exists()) {
      slotsAlone_ = leader_.drain(SIZE_MAX);
      return;
    }
    leader_.expectOthers();
  }
  if (leader_.drain(slotsBetweenOffers())) return;
  workerPool::work([&] { leader_.drainSharing(slotsBetweenOffers()); },
                   [&](unsigned number, std::span<const workerPool::Run> runs) {
                     Worker* worker = &leader_;
                     if (number > 0) {
                       std::unique_ptr<Worker>& helper = helpers_[number - 1];
                       if (!helper) helper = std::make_unique<Worker>(tracing_);
                       worker = helper.get();
                     }
                     worker->expectOthers();
                     for (workerPool::Run run : runs) worker->enqueue(run);
                     worker->drainSharing(slotsBetweenOffers());
                   });
}

void Tracer::drain() {
  for (;;) {
    drainSlots();
    Ref* root = tracing_.owners ? tracing_.owners->nextRoot() : nullptr;
    if (!root) return;
    *root = trace(root->get());
  }
}

Object* Tracer::survivor(Object* object) const {
  if (!tracing_.isCollected(object)) return object;
  bool isLive = false;
  switch (spaceOf(object)) {
  case Space::Old: isLive = isStart(addressOf(object)); break;
  case Space::Large: isLive = LargeHeader::of(object).isMarked || (!tracing_.isFull && !isYoung(object)); break;
  default:
    if (isOld(object)) return object;
    if (isForwarded(object)) return forwardee(object);
    isLive = object->status & status::kPinned;
  }
  return isLive ? object : nullptr;
}

std::vector<MarkingWork> Tracer::finish(CollectionSummary& summary) {
  std::vector<MarkingWork> work;
  auto finishWorker = [&](Worker& worker) {
    worker.finish(summary);
    if (tracing_.marker) work.push_back(worker.takeMarkingWork());
  };
  finishWorker(leader_);
  for (std::unique_ptr<Worker>& helper : helpers_)
    if (helper) finishWorker(*helper);
  return work;
}

} // namespace jaot::heap
