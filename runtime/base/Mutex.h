// The VM's locks. Where checks are enabled they learn the order in which threads take them, and end the process at the
// first acquisition that closes a cycle, even if no deadlock came of it.
#pragma once

#include "runtime/base/Checks.h"

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace jaot {

/// Not recursive. It belongs to a system thread, so a fiber must not yield while it holds one.
class Mutex {
public:
  /// A thread that waits for a lock does not poll, so by default the holder must not reach a safepoint. A lock that
  /// allows it must be waited for inside `Thread::blocking`.
  enum class Safepoints : uint8_t { Forbidden, Allowed };

  /// Locks of one name share a place in the order, and may be held together. The name is a string literal.
  constexpr explicit Mutex(const char* name, Safepoints safepoints = Safepoints::Forbidden)
      : name_(name), safepoints_(safepoints) {}

  void lock() {
    if constexpr (kChecksEnabled) checkOrder();
    mutex_.lock();
    if constexpr (kChecksEnabled) noteAcquired();
  }
  /// It cannot deadlock, so it may go against the order.
  bool tryLock() {
    if (!mutex_.try_lock()) return false;
    if constexpr (kChecksEnabled) noteAcquired();
    return true;
  }
  void unlock() {
    if constexpr (kChecksEnabled) noteReleased();
    mutex_.unlock();
  }

  // These two ask about the calling thread, and are for ASSERT alone.
  bool isHeld() const;
  static bool isAnyHeld();

private:
  friend class Condition;

  // None of these allocates unless it fails, so a handler of faults may take a lock.
  void checkOrder();
  void noteAcquired();
  void noteReleased();
  unsigned node();

  std::mutex mutex_;
  const char* name_;
  /// The lock that the holder took before this one.
  Mutex* nextHeld_ = nullptr;
  /// The name's number in the graph of the order, or 0 if that is yet to be looked up.
  std::atomic<uint8_t> node_ = 0;
  Safepoints safepoints_;
};

class Condition {
public:
  /// The caller holds the lock, which is given up while it sleeps.
  template <class Predicate> void wait(Mutex& mutex, Predicate isDone) {
    ASSERT(mutex.isHeld());
    while (!isDone()) sleep(mutex);
  }
  void notifyOne() { condition_.notify_one(); }
  void notifyAll() { condition_.notify_all(); }

private:
  void sleep(Mutex& mutex);

  std::condition_variable condition_;
};

} // namespace jaot
