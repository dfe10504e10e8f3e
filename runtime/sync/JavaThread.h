// The VM's side of java.lang.Thread.
#pragma once

#include "runtime/os/Futex.h"
#include "runtime/threads/Thread.h"

#include <functional>

namespace jaot {

struct ThreadRecord;

/// The values of Thread.threadStatus, which are JVMTI's state bits.
enum class ThreadStatus : int32_t {
  New = 0,
  Terminated = 0x2,
  Runnable = 0x5,
  Sleeping = 0xe1,
  Waiting = 0x191,
  TimedWaiting = 0x1a1,
  Parked = 0x291,
  TimedParked = 0x2a1,
  Blocked = 0x401,
};

namespace threads {

/// Makes a java.lang.Thread the current one, alive and runnable. Its constructor need not have run.
void bindCurrent(Object* javaThread);
/// The first java.lang.Thread that the main thread was bound to. A restored VM binds it again.
Object* savedMainThread();
/// Makes the current thread's java.lang.Thread. A null name is a numbered one, and a null group is the main group.
Result<> bindForeign(const char* name, Object* group, bool daemon);
/// After `leaveForeign`: ends the thread's java.lang.Thread, if it has one, and detaches it.
void detachForeign();

/// Thread.start0. While a snapshot is made it only records the thread, for `startDeferred`.
Result<> start(Object* javaThread);
/// Starts a daemon that runs `body` in place of its `run`. The first form makes the thread, in the system's group.
Result<> startService(const char* name, std::function<void()> body);
Result<> startService(Object* javaThread, std::function<void()> body);
/// Starts the threads whose start was only recorded because a snapshot was being made. False if the process can
/// have no more threads just now; the rest then stay recorded.
bool startDeferred();

/// Reports the pending exception, runs Thread.exit, and wakes those that join the current java.lang.Thread.
void endCurrent();
/// Ends the main java.lang.Thread: reports its pending exception, runs Thread.exit, wakes those that join it,
/// and waits for every other thread that is not a daemon. Afterwards the caller can still run Java code.
void finishMain();

/// Does nothing for a thread that has no java.lang.Thread.
void setStatus(Thread& thread, ThreadStatus status);
ThreadStatus statusOf(Object* javaThread);
std::string nameOf(Object* javaThread);
bool isDaemon(Object* javaThread);
int64_t idOf(Object* javaThread);
// These two give zero for a virtual thread.
int32_t priorityOf(Object* javaThread);
Object* groupOf(Object* javaThread);
/// Null unless it is a platform thread that has started, and not ended.
ThreadRecord* recordOf(Object* javaThread);
/// The parent of all thread groups.
Object* systemGroup();

/// Wakes a thread whose `interrupted` field has just been set.
void interrupt(Object* javaThread);
bool isInterrupted(Thread& thread);
/// Clears the current thread's interrupt, and throws InterruptedException if there was one.
Result<> checkInterrupt(std::string_view message = {});

Result<> sleep(int64_t nanos);
/// As Unsafe.park: `time` is milliseconds since the epoch if absolute, else nanoseconds, with 0 for no limit.
void park(bool isAbsolute, int64_t time);
void unpark(Object* javaThread);

} // namespace threads
} // namespace jaot
