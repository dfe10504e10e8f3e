#include "runtime/heap/Crew.h"

#include "runtime/base/Options.h"
#include "runtime/os/Processors.h"

#include <condition_variable>
#include <csignal>
#include <pthread.h>

namespace jaot::heap::crew {
namespace {

struct State {
  std::mutex lock;
  std::condition_variable hasChanged, hasOffers;
  std::vector<Run> offered;
  Job* job = nullptr;
  unsigned size = 1, working = 0;
};

/// Never destroyed, for the helpers still wait while the process exits.
State& state() {
  static State& instance = *new State;
  return instance;
}

void updateDemand() { wantsWork = state().offered.empty() && state().working < state().size; }

void takeShare(unsigned worker, std::unique_lock<std::mutex>& guard) {
  State& crew = state();
  unsigned takers = crew.size - crew.working++;
  size_t left = crew.offered.size() - (crew.offered.size() + takers - 1) / takers;
  std::vector<Run> share(crew.offered.begin() + static_cast<ptrdiff_t>(left), crew.offered.end());
  crew.offered.resize(left);
  updateDemand();
  guard.unlock();
  (*crew.job)(worker, share);
  guard.lock();
  if (--crew.working == 0) crew.hasChanged.notify_one();
  updateDemand();
}

void* help(void* number) {
  State& crew = state();
  pthread_setname_np(pthread_self(), "jaot collector");
  std::unique_lock guard(crew.lock);
  auto worker = static_cast<unsigned>(reinterpret_cast<uintptr_t>(number));
  for (;;) {
    crew.hasOffers.wait(guard, [&] { return !crew.offered.empty(); });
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
  State& crew = state();
  unsigned wanted = std::min(vmOptions.collectorThreads ? vmOptions.collectorThreads : processorCount(), kMostWorkers);
  std::lock_guard guard(crew.lock);
  while (crew.size < wanted && startHelper(crew.size)) ++crew.size;
  updateDemand();
  return crew.size > 1;
}

} // namespace

bool exists() {
  // Where objects end up must not depend on a race.
  if (makingSnapshot) return false;
  static const bool hasHelpers = startHelpers();
  return hasHelpers;
}

void offer(std::span<const Run> runs) {
  State& crew = state();
  {
    std::lock_guard guard(crew.lock);
    crew.offered.insert(crew.offered.end(), runs.begin(), runs.end());
    updateDemand();
  }
  crew.hasOffers.notify_all();
  crew.hasChanged.notify_one();
}

void work(FunctionRef<void()> lead, Job job) {
  State& crew = state();
  std::unique_lock guard(crew.lock);
  crew.job = &job;
  crew.working = 1;
  updateDemand();
  guard.unlock();
  lead();
  guard.lock();
  --crew.working;
  updateDemand();
  for (;;) {
    crew.hasChanged.wait(guard, [&] { return !crew.offered.empty() || crew.working == 0; });
    if (crew.offered.empty()) return;
    takeShare(0, guard);
  }
}

} // namespace jaot::heap::crew
