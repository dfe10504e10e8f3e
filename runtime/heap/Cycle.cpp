#include "runtime/heap/Cycle.h"

#include "frontend/support/Text.h"
#include "runtime/base/Log.h"
#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/heap/Collector.h"
#include "runtime/heap/Nursery.h"
#include "runtime/heap/Statistics.h"
#include "runtime/heap/Sweeper.h"
#include "runtime/os/Futex.h"

#include <memory>

namespace jaot::heap::cycle {
namespace {

enum class Phase : uint8_t { Idle, Marking, Sweeping, Planning, Remembering, Evacuating };

/// Changed in pauses, and between them by the collector's thread.
std::atomic<Phase> phase = Phase::Idle;
[[clang::no_destroy]] constinit std::unique_ptr<Marker> currentMarker;
[[clang::no_destroy]] constinit std::unique_ptr<Sweeper> sweeper;
int64_t startTime = 0, startId = 0;
size_t bytesAtStart = 0, promotedBytes = 0;
std::atomic<uint32_t> markingCount = 0;
std::atomic<bool> isRequested = false, isPauseWanted = false;
/// Set while the end of marking is put off, when asking for pauses would not bring it nearer.
bool isPutOff = false;

/// 1 while the collector's thread has work.
futex::Word isBusy = 0;
std::atomic<double> pacing = 0;

/// Where a build's objects end up must not depend on a race.
bool mayHaveThread = true, hasThread = false;
const SnapshotHook collectInPauses{SnapshotEvent::BuildStarts, [] { mayHaveThread = false; }};

void setBusy(bool value) {
  if (isBusy.exchange(value) != value) futex::wake(isBusy);
}

void logSweep() {
  if (!logging::isOn(LogTopic::Gc)) return;
  logging::write(LogTopic::Gc, concat("GC(", startId, ") Concurrent Mark Cycle ", oldBytes() / kMiB, "M old ",
                                      formatted("%.3fms", millisecondsOf(sizing::nanoseconds() - startTime))));
}

/// Not a step like the others: it lets a pause come, so it needs a stack that has been wiped.
[[gnu::noinline]] void planEvacuation() {
  std::vector<evacuation::Candidate> candidates = sweeper->takeCandidates();
  sweeper.reset();
  logSweep();
  Thread::current().blocking([&] { std::ranges::sort(candidates); });
  if (phase != Phase::Planning) return;
  std::lock_guard guard(allocationLock);
  size_t gain = evacuation::plan(candidates);
  sizing::adaptToSweep(bytesAtStart, promotedBytes, gain);
  phase = gain ? Phase::Remembering : Phase::Idle;
}

/// False if nothing more can be done before the next pause.
[[gnu::noinline]] bool workBriefly() {
  switch (phase) {
  case Phase::Marking: currentMarker->markSome(); return !currentMarker->isIdle();
  case Phase::Sweeping:
    if (!sweeper->sweepSome()) phase = Phase::Planning;
    return true;
  case Phase::Remembering:
    if (!evacuation::rememberSome()) phase = Phase::Evacuating;
    return true;
  default: return false;
  }
}

bool needsPauseToGoOn() {
  if (phase == Phase::Marking) return !isPutOff;
  return isRequested && (phase == Phase::Idle || phase == Phase::Evacuating);
}

void run() {
  Thread& thread = Thread::current();
  for (;;) {
    bool hasMore = workBriefly();
    if (hasMore && phase != Phase::Planning && !std::atomic_ref(thread.pollRequested).load(std::memory_order_relaxed))
      continue;
    // What this thread last looked at must not become a root.
    wipeDeadStack();
    if (phase == Phase::Planning) {
      planEvacuation();
    } else if (hasMore) {
      thread.poll();
    } else {
      isPauseWanted = needsPauseToGoOn();
      setBusy(false);
      thread.blocking([] { futex::wait(isBusy, 0); });
    }
  }
}

bool obtainThread() {
  if (mayHaveThread && !hasThread) mayHaveThread = hasThread = threads::startInternal("jaot marker", run);
  return hasThread;
}

bool isWanted() {
  return isRequested || vmOptions.stressesMarking || (sizing::prefersMarking() && sizing::wantsMarking());
}

} // namespace

bool looksAfterOldSpace() {
  return mayHaveThread && (phase != Phase::Idle || vmOptions.stressesMarking || sizing::prefersMarking());
}

bool isMarking() { return phase == Phase::Marking; }

bool request() {
  if (!mayHaveThread) return false;
  isRequested = true;
  if (!isBusy) isPauseWanted = true;
  return true;
}

uint32_t markings() { return markingCount; }
uint32_t markingsAfterNext() { return markingCount + (phase == Phase::Marking ? 2 : 1); }

bool wantsPause() { return isPauseWanted.load(std::memory_order_relaxed); }

void awaitThread() {
  Thread::current().blocking([] { futex::wait(isBusy, 1); });
}

void pace() {
  double nanosPerByte = pacing.load(std::memory_order_relaxed);
  if (nanosPerByte == 0 || !isBusy) return;
  int64_t now = sizing::nanoseconds();
  int64_t due = lastCollection().end + static_cast<int64_t>(nanosPerByte * static_cast<double>(allocatedBytes));
  Deadline deadline{std::min(due, now + sizing::pauseGoalNanos() / 4)};
  if (due > now) Thread::current().blocking([=] { futex::wait(isBusy, 1, deadline); });
}

YoungPause::YoungPause() {
  ASSERT(threads::isWorldStopped());
  isPauseWanted = false;
  if (phase == Phase::Idle && isWanted() && obtainThread()) {
    isRequested = isPutOff = false;
    startTime = sizing::nanoseconds();
    startId = youngCollections().count + fullCollections().count;
    bytesAtStart = oldBytes();
    promotedBytes = 0;
    currentMarker = std::make_unique<Marker>(oldBytes() / 2);
    phase = Phase::Marking;
    hasStarted_ = true;
    marker()->shadeRoots();
  } else if (phase == Phase::Marking) {
    marker()->forgetYoung();
    if (!marker()->isIdle()) return;
    isPutOff = marker()->owners() && !marker()->owners()->resume();
    hasShadedRoots_ = !isPutOff;
    if (hasShadedRoots_) marker()->shadeRoots();
  } else if (phase == Phase::Evacuating) {
    batch_ = evacuation::take(vmOptions.stressesMarking ? sizing::workOf(0, blocks::oldBytes / 4)
                                                        : nursery::evacuationWork());
    if (evacuation::isDone()) phase = Phase::Idle;
  }
}

Marker* YoungPause::marker() const { return currentMarker.get(); }
bool YoungPause::remembers() const { return phase == Phase::Remembering || phase == Phase::Evacuating; }

std::string_view YoungPause::finish(const CollectionSummary& summary, std::span<const MarkingWork> work) {
  std::string_view name = hasStarted_ ? "Concurrent Start" : batch_.lowest ? "Mixed" : "";
  promotedBytes += summary.promotedBytes;
  for (const MarkingWork& share : work) marker()->add(share);
  // Some time is always given, or long young collections would keep the marking from ever ending.
  int64_t goal = sizing::pauseGoalNanos();
  int64_t deadline =
      std::max(summary.start + goal / 2, sizing::nanoseconds() + std::max(goal / 8, summary.tracingNanos / 2));
  if (hasShadedRoots_ && marker()->tryToFinish(deadline)) {
    if (vmOptions.verifyHeap) verifyMarking();
    sweeper = std::make_unique<Sweeper>();
    if (marker()->owners()) marker()->owners()->unloadUnreached();
    currentMarker.reset();
    ++markingCount;
    phase = Phase::Sweeping;
    name = "Remark";
  }
  bool hasWork = phase != Phase::Idle && phase != Phase::Evacuating;
  pacing = hasWork ? sizing::pacingNanosPerByte() : 0;
  if (hasWork)
    setBusy(true);
  else
    isPauseWanted = hasThread && needsPauseToGoOn();
  return name;
}

void abandon() {
  ASSERT(threads::isWorldStopped());
  if (currentMarker || sweeper)
    discardWholePages(&marksAt(kHeapBase), (reservation::top() - kHeapBase) / kLineSize * sizeof(uint64_t));
  currentMarker.reset();
  sweeper.reset();
  evacuation::abandon();
  phase = Phase::Idle;
  ++markingCount;
  isRequested = isPauseWanted = false;
}

} // namespace jaot::heap::cycle
