#include "runtime/heap/WorkerPool.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/heap/Shape.h"
#include "runtime/os/Processors.h"

#include <csignal>
#include <pthread.h>
#include <sys/mman.h>

namespace jaot::heap::workerPool {
namespace {

/// A build collects on one thread, because where its objects end up must not depend on a race.
unsigned workerLimit = kMostWorkers;
const SnapshotHook collectAlone{SnapshotEvent::BuildStarts, [] { workerLimit = 1; }};

struct State {
  Mutex lock{"collector workers"};
  Condition hasChanged, hasOffers;
  std::vector<Run> offered;
  /// What the helpers have yet to fault in.
  uintptr_t unfaulted = 0, unfaultedEnd = 0;
  Job* job = nullptr;
  unsigned size = 1, working = 0;
};

/// Never destroyed, for the helpers still wait while the process exits.
State& state() {
  static State& instance = *new State;
  return instance;
}

void updateDemand() {
  ASSERT(state().lock.isHeld());
  wantsWork = state().offered.empty() && state().working < state().size;
}

void takeShare(unsigned worker, std::unique_lock<Mutex>& guard) {
  State& pool = state();
  unsigned takers = pool.size - pool.working++;
  size_t left = pool.offered.size() - (pool.offered.size() + takers - 1) / takers;
  std::vector<Run> share(pool.offered.begin() + static_cast<ptrdiff_t>(left), pool.offered.end());
  pool.offered.resize(left);
  updateDemand();
  guard.unlock();
  (*pool.job)(worker, share);
  guard.lock();
  if (--pool.working == 0) pool.hasChanged.notifyOne();
  updateDemand();
}

void faultSome(std::unique_lock<Mutex>& guard) {
  State& pool = state();
  uintptr_t start = pool.unfaulted, end = std::min(alignUp(start + 1, kHugePageSize), pool.unfaultedEnd);
  pool.unfaulted = end;
  guard.unlock();
  // This writes nothing, so it does no harm if the pages have been taken or given back meanwhile.
  madvise(objectAt(start), end - start, MADV_POPULATE_WRITE);
  guard.lock();
}

void* help(void* number) {
  State& pool = state();
  pthread_setname_np(pthread_self(), "jaot collector");
  std::unique_lock guard(pool.lock);
  auto worker = static_cast<unsigned>(reinterpret_cast<uintptr_t>(number));
  for (;;) {
    pool.hasOffers.wait(pool.lock, [&] { return !pool.offered.empty() || pool.unfaulted < pool.unfaultedEnd; });
    if (pool.offered.empty())
      faultSome(guard);
    else
      takeShare(worker, guard);
  }
}

bool startHelper(uintptr_t number) {
  constexpr size_t kStackBytes = 512 * kKiB;
  sigset_t all;
  sigfillset(&all);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  pthread_attr_setsigmask_np(&attributes, &all);
  pthread_t thread{};
  bool hasStarted = pthread_create(&thread, &attributes, help, reinterpret_cast<void*>(number)) == 0;
  pthread_attr_destroy(&attributes);
  return hasStarted;
}

bool startHelpers() {
  State& pool = state();
  unsigned wanted = std::min(vmOptions.collectorThreads ? vmOptions.collectorThreads : processorCount(), workerLimit);
  std::lock_guard guard(pool.lock);
  while (pool.size < wanted && startHelper(pool.size)) ++pool.size;
  updateDemand();
  return pool.size > 1;
}

} // namespace

bool exists() {
  static const bool hasHelpers = startHelpers();
  return hasHelpers;
}

void offer(std::span<const Run> runs) {
  State& pool = state();
  {
    std::lock_guard guard(pool.lock);
    pool.offered.insert(pool.offered.end(), runs.begin(), runs.end());
    updateDemand();
  }
  pool.hasOffers.notifyAll();
  pool.hasChanged.notifyOne();
}

void prefault(uintptr_t start, uintptr_t end) {
  State& pool = state();
  {
    std::lock_guard guard(pool.lock);
    pool.unfaulted = start;
    pool.unfaultedEnd = end;
  }
  pool.hasOffers.notifyOne();
}

void work(FunctionRef<void()> lead, Job job) {
  State& pool = state();
  std::unique_lock guard(pool.lock);
  pool.job = &job;
  pool.working = 1;
  updateDemand();
  guard.unlock();
  lead();
  guard.lock();
  --pool.working;
  updateDemand();
  for (;;) {
    pool.hasChanged.wait(pool.lock, [&] { return !pool.offered.empty() || pool.working == 0; });
    if (pool.offered.empty()) return;
    takeShare(0, guard);
  }
}

} // namespace jaot::heap::workerPool
