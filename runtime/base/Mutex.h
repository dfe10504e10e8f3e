// The VM's locks. Where checks are enabled they learn the order in which threads take them, and end the process at the
// first acquisition that closes a cycle, even if no deadlock came of it.
#pragma once

#include "runtime/base/Checks.h"

#include <condition_variable>
#include <mutex>

namespace jaot {

class Mutex;

namespace lockOrder {
void noteAcquiring(const Mutex& mutex, bool mayWait);
void noteReleased(const Mutex& mutex);
bool isHeld(const Mutex& mutex);
} // namespace lockOrder

class Mutex {
public:
  /// A thread that waits for a lock does not poll, so by default the holder must not reach a safepoint.
  enum class Safepoints : uint8_t { Forbidden, Allowed };

  /// Locks of one name have one place in the order.
  constexpr explicit Mutex(const char* name, Safepoints safepoints = Safepoints::Forbidden)
      : name_(name), safepoints_(safepoints) {}

  void lock() {
    if constexpr (kChecksEnabled) lockOrder::noteAcquiring(*this, true);
    mutex_.lock();
  }
  bool tryLock() {
    if (!mutex_.try_lock()) return false;
    if constexpr (kChecksEnabled) lockOrder::noteAcquiring(*this, false);
    return true;
  }
  void unlock() {
    if constexpr (kChecksEnabled) lockOrder::noteReleased(*this);
    mutex_.unlock();
  }
  /// By the calling thread. For ASSERT alone.
  bool isHeld() const { return lockOrder::isHeld(*this); }

  const char* name() const { return name_; }
  bool allowsSafepoints() const { return safepoints_ == Safepoints::Allowed; }

private:
  friend class Condition;
  std::mutex mutex_;
  const char* name_;
  Safepoints safepoints_;
};

class Condition {
public:
  /// The caller holds the lock, which is given up while it sleeps.
  template <class Predicate> void wait(Mutex& mutex, Predicate isDone) {
    ASSERT(mutex.isHeld());
    std::unique_lock held(mutex.mutex_, std::adopt_lock);
    condition_.wait(held, isDone);
    held.release();
  }
  void notifyOne() { condition_.notify_one(); }
  void notifyAll() { condition_.notify_all(); }

private:
  std::condition_variable condition_;
};

} // namespace jaot
