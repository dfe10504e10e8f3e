// Threads take turns at the interpreter, so that a trace of several is the same on every run.
//
// A turn ends after a fixed number of instructions, or when its thread blocks, ends or passes. The next goes round by
// thread id, once every other thread of the process is asleep, so that none that was just started or woken can be
// missed. The kernel is asked about that, since it marks a thread as running within the very call that wakes it.
#pragma once

#include "runtime/threads/Thread.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>

namespace jaot::trace {

class Turns {
public:
  /// What a turn may spend. A step that is shown costs much more than the 1 of any other.
  static constexpr int64_t kBudget = 1'000'000, kShownStepCost = kBudget / 100;

  /// Waits until it is the current thread's turn. May be a safepoint.
  void spend(int64_t cost) {
    if (holder_ != &Thread::current() || left_.fetch_sub(cost) < cost) pass();
  }
  /// Ends the turn, and waits for the next. A safepoint.
  void pass();
  /// No turn changes hands while this is held, even if its holder blocks.
  std::unique_lock<std::mutex> lock();
  /// With the lock: lets every thread run freely from now on.
  void end();

private:
  bool isNext(const Thread& thread) const;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<Thread*> holder_ = nullptr;
  std::atomic<int64_t> left_ = 0;
  /// Counts the threads that are after the mutex: they sleep, but have not settled.
  std::atomic<unsigned> contenders_ = 0;
  std::multimap<int64_t, Thread*> waiting_;
  int64_t lastId_ = 0;
  std::chrono::steady_clock::time_point turnStart_;
  bool hasEnded_ = false;
};

} // namespace jaot::trace
