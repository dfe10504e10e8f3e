// Threads take turns at the interpreter, so that a trace of several is the same on every run.
//
// A turn ends after a fixed number of instructions, or when its thread blocks, ends or calls `pass`. Turns go round
// in the order of thread ids. The next starts only when every other thread of the process is asleep, so that a thread
// that was just started or woken is not missed. The kernel's view of that is used, since the call that wakes a thread
// marks it as running at once.
#pragma once

#include "runtime/base/Mutex.h"
#include "runtime/threads/Thread.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>

namespace jaot::trace {

class Turns {
public:
  /// A turn lasts for a million instructions or 100 shown steps, each of which costs 1 or kShownStepCost of its budget.
  /// They are estimates, of what keeps a trace both quick and readable.
  static constexpr int64_t kBudget = 1'000'000, kShownStepCost = kBudget / 100;

  /// Waits until it is the current thread's turn. May be a safepoint.
  void spend(int64_t cost) {
    if (holder_ != &Thread::current() || left_.fetch_sub(cost) < cost) pass();
  }
  /// Ends the turn, and waits for the next. A safepoint.
  void pass();
  /// No new turn starts while this lock is held, even if the current thread blocks.
  std::unique_lock<Mutex> lock();
  /// By the calling thread. For ASSERT alone.
  bool isLocked() const { return mutex_.isHeld(); }
  /// With the lock: lets every thread run freely from now on.
  void end();

private:
  bool isNext(const Thread& thread) const;

  Mutex mutex_{"turns of a trace"};
  std::condition_variable_any changed_;
  std::atomic<Thread*> holder_ = nullptr;
  std::atomic<int64_t> left_ = 0;
  /// Counts the threads that wait for the mutex. The kernel shows them as asleep, but they are about to run.
  std::atomic<unsigned> contenders_ = 0;
  std::multimap<int64_t, Thread*> waiting_;
  int64_t lastId_ = 0;
  std::chrono::steady_clock::time_point turnStart_;
  bool hasEnded_ = false;
};

} // namespace jaot::trace
