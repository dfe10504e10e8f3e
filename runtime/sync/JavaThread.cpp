// The life of a java.lang.Thread. Its `eetop` is 0 unless it is alive, and then is its record's number or kDeferred.
#include "runtime/sync/JavaThread.h"

#include "runtime/base/Mutex.h"
#include "runtime/base/Options.h"
#include "runtime/base/SnapshotHooks.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Call.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/PlatformThread.h"
#include "runtime/java/Strings.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/AccessFaults.h"
#include "runtime/threads/Exit.h"
#include "runtime/threads/ThreadHooks.h"
#include "runtime/threads/ThreadRecord.h"
#include "runtime/threads/ToolEvents.h"

#include <cstdio>
#include <sched.h>

namespace jaot::threads {
namespace {

constexpr int64_t kDeferred = -1;
constexpr int32_t kNormalPriority = 5;

constinit KnownClass threadGroup{"java/lang/ThreadGroup"};
constinit KnownField<int64_t> eetopField{known::thread, "eetop"}, idField{known::thread, "tid"};
constinit KnownField<bool> interruptedField{known::thread, "interrupted"};
constinit KnownField<Object*> nameField{known::thread, "name"}, parentField{threadGroup, "parent"};
constinit jdk::PlatformField<int64_t> stackSizeField{"stackSize"};
constinit jdk::PlatformField<int32_t> statusField{"threadStatus"}, priorityField{"priority"};
constinit jdk::PlatformField<bool> daemonField{"daemon"};
constinit jdk::PlatformField<Object*> groupField{"group"};
constinit KnownMethod runMethod{known::thread, "run"}, exitMethod{known::thread, "exit"},
    dispatchUncaught{known::thread, "dispatchUncaughtException"},
    namedConstructor{known::thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"},
    numberedConstructor{known::thread, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"},
    addToGroup{threadGroup, "add", "(Ljava/lang/Thread;)V"};

struct DeferredThread {
  Root thread;
  DeferredThread* next = nullptr;
};

struct SavedThreads {
  Root mainThread;
  /// Oldest first.
  DeferredThread* deferred = nullptr;
};

constinit Saved<SavedThreads> saved{"threads"};
constinit Mutex deferredLock{"deferred threads"};
/// A snapshot can hold no running thread, so Thread.start then only adds to the list.
bool defersStarts = false;
const SnapshotHook deferInBuilds{SnapshotEvent::BuildStarts, [] { defersStarts = true; }};
/// False once the list is known to be empty.
std::atomic<bool> hasDeferred = true;

/// Kept here because Thread.exit clears the main thread's group.
Object* endedMainGroup = nullptr;
const RootSet roots{RootSet::Strength::Strong, [](RootSet::Visitor visit) {
                      if (endedMainGroup) endedMainGroup = visit(endedMainGroup);
                    }};

/// The live threads that are not daemons, other than the main one.
futex::Word userThreads = 0;

std::atomic<int64_t> startedThreads = 0;
std::atomic<int32_t> liveThreads = 0, peakThreads = 0;

void storeStatus(Object* javaThread, ThreadStatus status) {
  // The field is volatile. This fence pairs with the one in `statusOf`.
  std::atomic_thread_fence(std::memory_order_release);
  statusField.set(javaThread, static_cast<int32_t>(status));
}

void markAlive(Object* javaThread, int64_t eetop) {
  eetopField.atomicIn(javaThread) = eetop;
  storeStatus(javaThread, ThreadStatus::Runnable);
}

void bind(ThreadRecord& thread, Object* javaThread) {
  thread.javaThread = thread.currentThread = javaThread;
  markAlive(javaThread, thread.number());
  ++startedThreads;
  int32_t live = ++liveThreads, peak = peakThreads;
  while (peak < live && !peakThreads.compare_exchange_weak(peak, live)) {
  }
}

void countUnlessDaemon(ThreadRecord& thread) {
  thread.keepsProcessAlive = thread.number() != ThreadRecord::kMainNumber && !isDaemon(thread.javaThread.get());
  if (thread.keepsProcessAlive) ++userThreads;
}

void uncountUserThread() {
  if (--userThreads == 0) futex::wake(userThreads);
}

Object* mainGroup() { return endedMainGroup ? endedMainGroup : groupField.get(savedMainThread()); }

void ignoreException(Result<> result) {
  if (!result.ok()) takePendingException();
}

/// An empty body stands for the thread's `run`.
void runJavaThread(const std::function<void()>& body) {
  Object* javaThread = Thread::current().javaThread.get();
  setSystemName(nameOf(javaThread));
  notifyTools(ToolEvent::ThreadStarted);
  body ? body() : static_cast<void>(callVirtual(runMethod, javaThread));
  // The frames that end the thread, and those of the next to get this stack, would inherit its references.
  heap::wipeDeadStack();
  endCurrent();
}

/// On failure the thread's state is left to the caller.
bool startNow(Object* javaThread, std::function<void()> body = {}) {
  int64_t requested = stackSizeField.get(javaThread);
  ThreadRecord* thread = prepare(requested > 0 ? requested : vmOptions.stackBytes);
  if (!thread) return false;
  bind(*thread, javaThread);
  countUnlessDaemon(*thread);
  if (launch(*thread, [body = std::move(body)] { runJavaThread(body); })) return true;
  --liveThreads;
  if (!isDaemon(javaThread)) uncountUserThread();
  return false;
}

Thrown failToStart(Object* javaThread) {
  eetopField.atomicIn(javaThread) = 0;
  storeStatus(javaThread, ThreadStatus::New);
  return throwNew("java/lang/OutOfMemoryError",
                  "unable to create native thread: possibly out of memory or process/resource limits reached");
}

DeferredThread* takeDeferred() {
  std::lock_guard guard(deferredLock);
  hasDeferred = saved->deferred != nullptr;
  return saved->deferred ? std::exchange(saved->deferred, saved->deferred->next) : nullptr;
}

void deferAgain(DeferredThread* entry) {
  markAlive(entry->thread.get(), kDeferred);
  std::lock_guard guard(deferredLock);
  entry->next = std::exchange(saved->deferred, entry);
  hasDeferred = true;
}

bool hasDeferredUserThread() {
  std::lock_guard guard(deferredLock);
  for (DeferredThread* entry = saved->deferred; entry; entry = entry->next)
    if (!isDaemon(entry->thread.get())) return true;
  return false;
}

/// The Reference Handler is among the deferred threads.
void startReferenceHandler() {
  static std::atomic<bool> hasStarted = false;
  if (!Thread::current().javaThread.get() || hasStarted.exchange(true)) return;
  // If the process can have no more threads now, the next collection tries again.
  hasStarted = startDeferred();
}

const heap::CollectorHook startOnReferences{heap::CollectorEvent::ReferencesPending, startReferenceHandler};

void reportUncaught(Object* javaThread) {
  if (call(dispatchUncaught, javaThread, takePendingException()).ok()) return;
  std::string thrown = takePendingException()->klass->externalName();
  std::fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n", thrown.c_str(),
               nameOf(javaThread).c_str());
}

} // namespace

Result<> start(Object* javaThread) {
  if (!defersStarts) return startNow(javaThread) ? Result<>{} : failToStart(javaThread);
  DeferredThread** end = &saved->deferred;
  while (*end) end = &(*end)->next;
  *end = new (metadata::allocate(sizeof(DeferredThread))) DeferredThread;
  (*end)->thread.set(javaThread);
  markAlive(javaThread, kDeferred);
  return {};
}

bool startDeferred() {
  if (defersStarts || !hasDeferred.load(std::memory_order_relaxed)) return true;
  while (DeferredThread* entry = takeDeferred()) {
    if (!startNow(entry->thread.get())) return deferAgain(entry), false;
    entry->thread.set(nullptr);
  }
  return true;
}

void bindCurrent(Object* javaThread) {
  ThreadRecord& self = ThreadRecord::current();
  // The constructor copies the priority of the current thread, which is this one.
  if (priorityField.get(javaThread) == 0) priorityField.set(javaThread, kNormalPriority);
  bind(self, javaThread);
  if (self.number() == ThreadRecord::kMainNumber && !savedMainThread()) saved->mainThread.set(javaThread);
}

Object* savedMainThread() { return saved->mainThread.get(); }

Result<> bindForeign(const char* name, Object* group, bool daemon) {
  ThreadRecord& self = ThreadRecord::current();
  if (!group) group = mainGroup();
  Object* nameString = name ? TRY(newString(name)) : nullptr;
  Object* javaThread = TRY(heap::allocateInstance(known::thread));
  Object* before = self.javaThread.get();
  bindCurrent(javaThread);
  if (!call(name ? namedConstructor : numberedConstructor, javaThread, group, nameString).ok() ||
      (!jdk::traits().hasVirtualThreads && !call(addToGroup, group, javaThread).ok())) {
    self.javaThread = self.currentThread = before;
    --liveThreads;
    return Thrown{};
  }
  // These come after the constructor, which resets them or makes the object that holds them.
  setStatus(self, ThreadStatus::Runnable);
  daemonField.set(javaThread, daemon);
  countUnlessDaemon(self);
  notifyTools(ToolEvent::ThreadStarted);
  return {};
}

void detachForeign() {
  // An exit handler may be waiting for this thread to end.
  if (hasVmEnded) return;
  ThreadRecord& self = ThreadRecord::current();
  self.startRunning();
  if (self.javaThread.get()) endCurrent();
  detachCurrent();
}

void endCurrent() {
  ThreadRecord& self = ThreadRecord::current();
  Object* javaThread = self.javaThread.get();
  if (javaThread == savedMainThread()) endedMainGroup = mainGroup();
  if (self.hasAccessFault) {
    // Any pending exception came after the fault, and may be due to the zeros that it read.
    takePendingException();
    static_cast<void>(accessFaults::throwNow());
  }
  if (self.pendingException.get()) reportUncaught(javaThread);
  ignoreException(call(exitMethod, javaThread));
  notifyTools(ToolEvent::ThreadEnding);
  ThreadHook::runAll(ThreadEvent::LockOwnerEnding, self);

  monitor::enter(javaThread);
  --liveThreads;
  setStatus(self, ThreadStatus::Terminated);
  eetopField.atomicIn(javaThread) = 0;
  ignoreException(monitor::notify(javaThread, true));
  ignoreException(monitor::exit(javaThread));
  if (std::exchange(self.keepsProcessAlive, false)) uncountUserThread();
}

void finishMain() {
  endCurrent();
  // Shutdown hooks are started and joined by a live thread, named as in HotSpot. If the heap is full, the ended
  // one has to do.
  ignoreException(bindForeign("DestroyJavaVM", nullptr, false));
  // A host may end the VM from any thread, which must not wait for itself.
  if (std::exchange(ThreadRecord::current().keepsProcessAlive, false)) uncountUserThread();
  if (hasDeferredUserThread()) startDeferred();
  Thread::current().blocking([] {
    while (uint32_t count = userThreads) futex::wait(userThreads, count);
  });
}

void setStatus(Thread& thread, ThreadStatus status) {
  if (timesContention.load(std::memory_order_relaxed)) {
    Activity& activity = static_cast<ThreadRecord&>(thread).activity;
    bool isBlocked = status == ThreadStatus::Blocked;
    bool isIdle = status != ThreadStatus::Runnable && status != ThreadStatus::Terminated;
    int64_t now = nanosOn(CLOCK_MONOTONIC);
    activity.blocked.setRunning(isBlocked, now);
    activity.waited.setRunning(isIdle && !isBlocked, now);
  }
  if (Object* javaThread = thread.javaThread.get()) storeStatus(javaThread, status);
}

ThreadStatus statusOf(Object* javaThread) {
  auto status = static_cast<ThreadStatus>(statusField.get(javaThread));
  std::atomic_thread_fence(std::memory_order_acquire);
  return status;
}

std::string nameOf(Object* javaThread) {
  Object* name = nameField.get(javaThread);
  return name ? toModifiedUtf8(name) : std::string();
}

bool isDaemon(Object* javaThread) { return daemonField.get(javaThread); }

int64_t idOf(Object* javaThread) { return idField.get(javaThread); }
int32_t priorityOf(Object* javaThread) { return priorityField.get(javaThread); }
Object* groupOf(Object* javaThread) { return groupField.get(javaThread); }

ThreadRecord* recordOf(Object* javaThread) {
  int64_t number = eetopField.atomicIn(javaThread);
  return number > 0 ? &ThreadRecord::withNumber(number) : nullptr;
}

Result<> startService(const char* name, std::function<void()> body) {
  Object* javaThread = TRY(construct(namedConstructor, systemGroup(), TRY(newString(name))));
  if (!jdk::traits().hasVirtualThreads) TRY(call(addToGroup, systemGroup(), javaThread));
  return startService(javaThread, std::move(body));
}

Result<> startService(Object* javaThread, std::function<void()> body) {
  daemonField.set(javaThread, true);
  return startNow(javaThread, std::move(body)) ? Result<>{} : failToStart(javaThread);
}

Object* systemGroup() { return parentField.get(mainGroup()); }

void interrupt(Object* javaThread) { unpark(javaThread); }

bool isInterrupted(Thread& thread) {
  Object* javaThread = thread.javaThread.get();
  return javaThread && interruptedField.atomicIn(javaThread);
}

Result<> checkInterrupt(std::string_view message) {
  Thread& self = Thread::current();
  if (!isInterrupted(self)) return {};
  interruptedField.atomicIn(self.javaThread.get()) = false;
  return throwNew("java/lang/InterruptedException", message);
}

Result<> sleep(int64_t nanos) {
  if (nanos < 0) return throwIllegalArgument("timeout value is negative");
  ThreadRecord& self = ThreadRecord::current();
  if (nanos == 0) {
    self.blocking([] { sched_yield(); });
  } else {
    int64_t start = startTimeFor(ToolEvent::Slept);
    setStatus(self, ThreadStatus::Sleeping);
    self.await(Deadline::afterNanos(nanos), [&] { return isInterrupted(self); });
    setStatus(self, ThreadStatus::Runnable);
    notifyTools(ToolEvent::Slept, {.number = nanos, .start = start});
  }
  return checkInterrupt("sleep interrupted");
}

void park(bool isAbsolute, int64_t time) {
  ThreadRecord& self = ThreadRecord::current();
  auto mayGoOn = [&] { return self.permit.exchange(false) || isInterrupted(self); };
  if (mayGoOn() || time < 0 || (isAbsolute && time == 0)) return;
  Deadline deadline = isAbsolute ? Deadline::atEpochMillis(time) : time ? Deadline::afterNanos(time) : Deadline{};
  int64_t start = startTimeFor(ToolEvent::Parked);
  setStatus(self, time ? ThreadStatus::TimedParked : ThreadStatus::Parked);
  self.await(deadline, mayGoOn);
  setStatus(self, ThreadStatus::Runnable);
  notifyTools(ToolEvent::Parked, {.number = isAbsolute ? 0 : time, .start = start});
}

void unpark(Object* javaThread) {
  if (!javaThread) return;
  if (eetopField.atomicIn(javaThread) == kDeferred) startDeferred();
  int64_t number = eetopField.atomicIn(javaThread);
  if (number <= 0) return;
  ThreadRecord& thread = ThreadRecord::withNumber(number);
  thread.permit = true;
  thread.wake();
}

Activity& activityOf(Thread& thread) {
  ASSERT(isWorldStopped() || &thread == Thread::attached);
  return static_cast<ThreadRecord&>(thread).activity;
}

int64_t startedCount() { return startedThreads; }

int32_t liveCount() { return liveThreads; }
int32_t peakCount() { return peakThreads; }

void resetPeakCount() { peakThreads = liveThreads.load(); }

} // namespace jaot::threads
