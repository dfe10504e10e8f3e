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
  /// By CLOCK_MONOTONIC.
  int64_t startTime = 0;
  /// All the memory that it has been given, the unused part of its buffer included.
  int64_t takenBytes = 0;
  int64_t blockedCount = 0, waitedCount = 0;
  /// Incremented as the thread stops at a poll and again as it goes on, so it is odd while it is stopped there.
  uint32_t pollEdges = 0;
  Stopwatch blocked, waited;
};

// These need the world stopped.
Activity& activityOf(Thread& thread);
/// The `lockId` of the object's owner, or 0, and how often that has entered the monitor.
struct Ownership {
  uint32_t lockId = 0, entries = 0;
};
Ownership ownershipOf(Object* object);
/// Null unless a platform thread has locked the object.
Thread* monitorOwner(Object* object);

/// For the current thread, or any while the world is stopped.
int64_t allocatedBytesOf(Thread& thread);
/// By the threads that have left the VM.
inline constinit std::atomic<int64_t> bytesOfEndedThreads = 0;
/// The processor time of one of this process's threads, in all or only in user mode; -1 if it has ended.
int64_t processorNanosOf(pid_t systemId, bool isUserOnly = false);

/// How often the world has been stopped, for how long, and how much of that it took to stop it.
struct SafepointTotals {
  int64_t count = 0, nanos = 0, reachingNanos = 0;
};
inline constinit SafepointTotals safepointTotals;

// These count java.lang.Threads, the main one included.
int64_t startedCount();
int32_t liveCount();
int32_t peakCount();
void resetPeakCount();

} // namespace jaot::threads
