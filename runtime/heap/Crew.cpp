#include "runtime/heap/Crew.h"

#include "runtime/heap/Blocks.h"
#include "runtime/threads/Processors.h"
#include "runtime/vm/Options.h"

#include <condition_variable>
#include <csignal>
#include <pthread.h>
#include <sys/mman.h>

namespace jaot::heap::crew {
namespace {

struct State {
  std::mutex lock;
  std::condition_variable hasChanged, hasOffers;
  std::vector<Run> offered;
  Job* job = nullptr;
  unsigned size = 1, working = 0;
  Ref** stacks[kMostWorkers] = {};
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
  (*crew.job)(worker, crew.stacks[worker], share);
  guard.lock();
  if (--crew.working == 0) crew.hasChanged.notify_one();
  updateDemand();
}

void* help(void* stack) {
  State& crew = state();
  pthread_setname_np(pthread_self(), "jaot collector");
  std::unique_lock guard(crew.lock);
  auto worker = static_cast<unsigned>(static_cast<Ref***>(stack) - crew.stacks);
  for (;;) {
    crew.hasOffers.wait(guard, [&] { return !crew.offered.empty(); });
    takeShare(worker, guard);
  }
}

bool startHelper(Ref**& stack) {
  void* memory =
      mmap(nullptr, table::kMarkStackBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) return false;
  stack = static_cast<Ref**>(memory);
  sigset_t all, former;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &former);
  pthread_t thread{};
  bool hasStarted = pthread_create(&thread, nullptr, help, static_cast<void*>(&stack)) == 0;
  pthread_sigmask(SIG_SETMASK, &former, nullptr);
  if (!hasStarted) munmap(memory, table::kMarkStackBytes);
  return hasStarted;
}

bool startHelpers() {
  State& crew = state();
  unsigned wanted = std::min(vmOptions.collectorThreads ? vmOptions.collectorThreads : processorCount(), kMostWorkers);
  std::lock_guard guard(crew.lock);
  while (crew.size < wanted && startHelper(crew.stacks[crew.size])) ++crew.size;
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
