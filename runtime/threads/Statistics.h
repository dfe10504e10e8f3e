// What the management interface asks about threads.
#pragma once

#include "runtime/threads/Thread.h"

#include <atomic>
#include <sys/types.h>

namespace jaot::threads {

/// Adds up the time that a thread spends in one kind of state, while `timesContention` holds.
struct Stopwatch {
  int64_t nanos = 0;
  /// 0 while it is stopped.
  int64_t start = 0;

  int64_t nanosAt(int64_t now) const { return nanos + (start ? now - start : 0); }
  void setRunning(bool isRunning, int64_t now) { *this = {nanosAt(now), isRunning ? now : 0}; }
};

inline constinit std::atomic<bool> timesContention = false;

struct Activity {
  /// 0 until the thread has begun to run.
  pid_t systemId = 0;
  /// The object whose lock the thread is blocked on or waits on, or null. Its stack keeps the object in place.
  Object* awaitedMonitor = nullptr;
  int64_t blockedCount = 0, waitedCount = 0;
  /// Incremented as the thread stops at a poll and again as it goes on, so it is odd while it is stopped there.
  uint32_t pollEdges = 0;
  Stopwatch blocked, waited;
};

// These two need the world stopped.
Activity& activityOf(Thread& thread);
/// Null unless a platform thread has locked the object.
Thread* monitorOwner(Object* object);

// These count java.lang.Threads, the main one included.
int64_t startedCount();
int32_t peakCount();
void resetPeakCount();

} // namespace jaot::threads
