// The helper threads that share the tracing of a long collection. They sleep until slots are offered, so a pause never
// waits for one to wake.
#pragma once

#include "runtime/model/Object.h"

#include <atomic>

namespace jaot::heap::workerPool {

/// An estimate of how many can share one queue before they contend for its lock.
constexpr unsigned kMostWorkers = 16;

/// Adjacent slots that are still to be traced.
using Run = std::span<Ref>;

/// The collecting thread is worker 0.
using Job = FunctionRef<void(unsigned worker, std::span<const Run> runs)>;

/// Starts the helpers if need be. False if there are none.
bool exists();

/// Whether a worker is idle and nothing is on offer.
inline std::atomic<bool> wantsWork = false;
void offer(std::span<const Run> runs);

/// Has an idle helper fault in these pages of the heap, in place of those that it was last given.
void prefault(uintptr_t start, uintptr_t end);

/// Runs `lead` on this thread, and `job` on any for what is offered, until all of it is done.
void work(FunctionRef<void()> lead, Job job);

} // namespace jaot::heap::workerPool
