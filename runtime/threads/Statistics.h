// What the management interface asks about threads.
#pragma once

#include "runtime/threads/Thread.h"

#include <sys/types.h>

namespace jaot::threads {

struct Activity {
  /// 0 until the thread has begun to run.
  pid_t systemId = 0;
  /// The object whose lock the thread is blocked on or waits on, or null. Its stack keeps the object in place.
  Object* awaitedMonitor = nullptr;
  int64_t blockedCount = 0, waitedCount = 0;
};

// These two are for when the world is stopped.
Activity activityOf(Thread& thread);
/// Null if the object is not locked.
Thread* monitorOwner(Object* object);

// These count java.lang.Threads, the main one included.
int64_t startedCount();
int32_t peakCount();
void resetPeakCount();

} // namespace jaot::threads
