// The natives behind ThreadMXBean.
#include "runtime/base/Checks.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Call.h"
#include "runtime/java/StackTrace.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Unloading.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/Statistics.h"
#include "runtime/threads/Thread.h"

#include <algorithm>
#include <unistd.h>

namespace jaot {
namespace {

constinit KnownClass threadInfo{"java/lang/management/ThreadInfo"},
    synchronizer{"java/util/concurrent/locks/AbstractOwnableSynchronizer"};
constinit KnownMethod getAllThreads{known::thread, "getThreads"},
    newThreadInfo{threadInfo, "<init>",
                  "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;)V"};
constinit KnownField<int64_t> idField{known::thread, "tid"};
constinit KnownField<Object*> parkBlocker{known::thread, "parkBlocker"},
    exclusiveOwner{synchronizer, "exclusiveOwnerThread"};

constexpr int64_t kUnknown = -1;
bool cpuTimeEnabled = true;

/// Runs `work` with the world stopped.
Result<> inspect(FunctionRef<void()> work) {
  threads::startDeferred();
  // Looking these up may load a class, which cannot be done then.
  for (KnownField<Object*>* field : {&parkBlocker, &exclusiveOwner}) field->field();
  threads::stopTheWorld(work);
  return {};
}

/// Null unless it is alive.
Thread* threadWithId(int64_t id) {
  ASSERT(threads::isWorldStopped());
  Thread* found = nullptr;
  threads::forEach([&](Thread& thread) {
    Object* javaThread = thread.javaThread.get();
    if (javaThread && idField.get(javaThread) == id && threads::statusOf(javaThread) != ThreadStatus::Terminated)
      found = &thread;
  });
  return found;
}

/// What a thread waits for, and the java.lang.Thread that holds it. Either may be null.
struct Wait {
  Object *lock = nullptr, *owner = nullptr;
};

Wait waitOf(Thread& thread) {
  if (Object* monitor = threads::activityOf(thread).awaitedMonitor) {
    Thread* owner = threads::monitorOwner(monitor);
    return {monitor, owner && owner != &thread ? owner->javaThread.get() : nullptr};
  }
  ThreadStatus status = threads::statusOf(thread.javaThread.get());
  if (status != ThreadStatus::Parked && status != ThreadStatus::TimedParked) return {};
  Object* blocker = parkBlocker.get(thread.javaThread.get());
  return {blocker, blocker && blocker->klass->isSubtypeOf(synchronizer) ? exclusiveOwner.get(blocker) : nullptr};
}

/// A negative depth takes every frame.
Result<Object*> describe(int64_t id, int32_t maxDepth) {
  Object* javaThread = nullptr;
  int32_t status = 0;
  Wait wait;
  threads::Activity activity{};
  unloading::Pause pause;
  std::vector<JavaFrame> frames;
  TRY(inspect([&] {
    Thread* thread = threadWithId(id);
    if (!thread) return;
    javaThread = thread->javaThread.get();
    status = static_cast<int32_t>(threads::statusOf(javaThread));
    wait = waitOf(*thread);
    activity = threads::activityOf(*thread);
    walkPlatformStack(*thread, [&](JavaFrame frame) {
      if (std::cmp_equal(frames.size(), maxDepth)) return false;
      frames.push_back(frame);
      return true;
    });
  }));
  if (!javaThread) return nullptr;
  auto millisOf = [](threads::Stopwatch watch) {
    return threads::timesContention ? watch.nanosAt(nanosOn(CLOCK_MONOTONIC)) / kNanosPerMilli : kUnknown;
  };
  return construct(newThreadInfo, javaThread, status, wait.lock, wait.owner, activity.blockedCount,
                   millisOf(activity.blocked), activity.waitedCount, millisOf(activity.waited),
                   TRY(stackTraceElements(frames)));
}

Result<> describeEach(Array* ids, int32_t maxDepth, Array* infos) {
  for (int32_t i = 0; i < ids->length; ++i) infos->setObjectAt(i, TRY(describe(ids->data<int64_t>()[i], maxDepth)));
  return {};
}

Result<Array*> idsOfAllThreads() {
  Array* all = TRY(call<Array*>(getAllThreads));
  Array* ids = TRY(heap::allocateArray(primitiveArrayClass(BasicType::Long), all->length));
  for (int32_t i = 0; i < all->length; ++i) ids->data<int64_t>()[i] = idField.get(all->objectAt(i));
  return ids;
}

Result<Array*> dumpThreads(Array* ids, bool /*lockedMonitors*/, bool /*lockedSynchronizers*/, int32_t maxDepth) {
  if (!ids) ids = TRY(idsOfAllThreads());
  Array* infos = TRY(newArrayOf(threadInfo, ids->length));
  TRY(describeEach(ids, maxDepth, infos));
  return infos;
}

/// The threads on a cycle of waiting for each other's locks, or null.
template <bool WithSynchronizers> Result<Array*> findDeadlocked() {
  Array* all = TRY(call<Array*>(getAllThreads));
  std::vector<int32_t> deadlocked;
  TRY(inspect([&] {
    // For each thread, the index of the one that it waits for, or the length.
    std::vector<int32_t> awaited(all->length, all->length);
    for (int32_t i = 0; i < all->length; ++i) {
      Thread* thread = threadWithId(idField.get(all->objectAt(i)));
      if (!thread) continue;
      bool parked = !threads::activityOf(*thread).awaitedMonitor;
      if (parked ? WithSynchronizers : threads::statusOf(all->objectAt(i)) == ThreadStatus::Blocked)
        awaited[i] =
            std::ranges::find(all->elements<Ref>(), waitOf(*thread).owner, &Ref::get) - all->elements<Ref>().begin();
    }
    for (int32_t i = 0; i < all->length; ++i) {
      int32_t at = awaited[i];
      for (int32_t steps = 0; steps < all->length && at != i && at != all->length; ++steps) at = awaited[at];
      if (at == i && awaited[i] != i) deadlocked.push_back(i);
    }
  }));
  if (deadlocked.empty()) return nullptr;
  Array* found = TRY(newArrayOf(known::thread, deadlocked.size()));
  for (size_t i = 0; i < deadlocked.size(); ++i) found->setObjectAt(i, all->objectAt(deadlocked[i]));
  return found;
}

/// Linux's numbers for the kinds of processor time.
enum class CpuTime : uint8_t { User = 1, Total = 2 };

/// The id 0 is the current thread's.
template <CpuTime Kind> Result<int64_t> cpuTime(int64_t id) {
  pid_t systemId = id == 0 ? gettid() : 0;
  if (id != 0)
    TRY(inspect([&] {
      if (Thread* thread = threadWithId(id)) systemId = threads::activityOf(*thread).systemId;
    }));
  // This builds the clock's id as pthread_getcpuclockid does, since that function offers only the total time.
  constexpr clockid_t kPerThread = 4;
  timespec time{};
  if (!systemId || clock_gettime(~systemId * 8 | kPerThread | static_cast<clockid_t>(Kind), &time) != 0)
    return kUnknown;
  return time.tv_sec * kNanosPerSecond + time.tv_nsec;
}

template <CpuTime Kind> Result<> cpuTimes(Array* ids, Array* times) {
  for (int32_t i = 0; i < ids->length; ++i) times->data<int64_t>()[i] = TRY(cpuTime<Kind>(ids->data<int64_t>()[i]));
  return {};
}

bool isContentionTimed() { return threads::timesContention; }
void setContentionTimed(bool isTimed) { threads::timesContention = isTimed; }

/// The library asks this only for all threads, as it turns the timing on.
Result<> resetContentionTimes() {
  return inspect([] {
    threads::forEach(
        [](Thread& thread) { threads::activityOf(thread).blocked = threads::activityOf(thread).waited = {}; });
  });
}

bool isCpuTimeEnabled() { return cpuTimeEnabled; }
void setCpuTimeEnabled(bool enabled) { cpuTimeEnabled = enabled; }

template <bool OnlyDaemons> Result<int32_t> countThreads() {
  Array* all = TRY(call<Array*>(getAllThreads));
  return std::ranges::count_if(all->elements<Ref>(),
                               [](Ref thread) { return !OnlyDaemons || threads::isDaemon(thread.get()); });
}

/// Deferred threads count as started.
template <auto Count> auto countAfterStarting() -> Result<decltype(Count())> {
  threads::startDeferred();
  return Count();
}

constexpr Builtin kThreads[] = {
    builtin<describeEach>("getThreadInfo1"),
    builtin<dumpThreads>("dumpThreads0"),
    builtin<findDeadlocked<false>>("findMonitorDeadlockedThreads0"),
    builtin<findDeadlocked<true>>("findDeadlockedThreads0"),
    builtin<cpuTime<CpuTime::Total>>("getThreadTotalCpuTime0"),
    builtin<cpuTimes<CpuTime::Total>>("getThreadTotalCpuTime1"),
    builtin<cpuTime<CpuTime::User>>("getThreadUserCpuTime0"),
    builtin<cpuTimes<CpuTime::User>>("getThreadUserCpuTime1"),
    builtin<setCpuTimeEnabled>("setThreadCpuTimeEnabled0"),
    builtin<setContentionTimed>("setThreadContentionMonitoringEnabled0"),
    builtin<resetContentionTimes>("resetContentionTimes0"),
    builtin<threads::resetPeakCount>("resetPeakThreadCount0"),
};
constexpr Builtin kVmManagement[] = {
    builtin<isCpuTimeEnabled>("isThreadCpuTimeEnabled"),
    builtin<isContentionTimed>("isThreadContentionMonitoringEnabled"),
    builtin<countThreads<false>>("getLiveThreadCount"),
    builtin<countThreads<true>>("getDaemonThreadCount"),
    builtin<countAfterStarting<threads::startedCount>>("getTotalThreadCount"),
    builtin<countAfterStarting<threads::peakCount>>("getPeakThreadCount"),
};

const BuiltinClass registrations[] = {{"sun/management/ThreadImpl", kThreads},
                                      {"sun/management/VMManagementImpl", kVmManagement}};

} // namespace
} // namespace jaot
