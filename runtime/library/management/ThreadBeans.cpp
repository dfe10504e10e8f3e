// The natives behind ThreadMXBean.
#include "runtime/heap/Walk.h"
#include "runtime/java/Arrays.h"
#include "runtime/java/Call.h"
#include "runtime/java/StackTrace.h"
#include "runtime/library/management/ThreadReports.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/sync/JavaThread.h"

#include <algorithm>

namespace jaot {
namespace {

constinit KnownClass threadInfo{"java/lang/management/ThreadInfo"};
constinit KnownMethod getAllThreads{known::thread, "getThreads"},
    newThreadInfo{threadInfo, "<init>",
                  "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;"
                  "[Ljava/lang/Object;[I[Ljava/lang/Object;)V"};

constexpr int64_t kUnknown = -1;
std::atomic<bool> cpuTimeEnabled = true, allocationCounted = true;

/// Visits the live threads that have these identifiers, each with the index of its own. The world is stopped.
void forEachWithId(Array* ids, FunctionRef<void(size_t index, Object* javaThread, ThreadRecord&)> visit) {
  std::unordered_map<int64_t, ThreadRecord*> byId;
  forEachJavaThread([&](Object* javaThread, ThreadRecord& thread) { byId[threads::idOf(javaThread)] = &thread; });
  for (size_t index = 0; int64_t id : ids->elements<int64_t>()) {
    if (ThreadRecord* thread = byId[id]) visit(index, thread->javaThread.get(), *thread);
    ++index;
  }
}

Result<Object*> describe(const ThreadReport& report) {
  if (!report.thread) return nullptr;
  auto millisOf = [](threads::Stopwatch watch) {
    return threads::timesContention ? watch.nanosAt(nanosOn(CLOCK_MONOTONIC)) / kNanosPerMilli : kUnknown;
  };
  Array* monitors = TRY(mapToArray(known::object, report.monitors,
                                   [](auto each) -> Result<Object*> { return jni::resolve(each.first); }));
  Array* depths = TRY(newArrayOf(primitiveClass(BasicType::Int), report.monitors.size()));
  std::ranges::transform(report.monitors, depths->data<int32_t>(), [](auto each) { return each.second; });
  Array* synchronizers = TRY(mapToArray(known::object, report.synchronizers,
                                        [](jobject each) -> Result<Object*> { return jni::resolve(each); }));
  Array* trace = TRY(stackTraceElements(report.frames));
  const threads::Activity& activity = report.activity;
  return construct(newThreadInfo, jni::resolve(report.thread), report.status, jni::resolve(report.lock),
                   jni::resolve(report.owner), activity.blockedCount, millisOf(activity.blocked), activity.waitedCount,
                   millisOf(activity.waited), trace, monitors, depths, synchronizers);
}

/// Without `ids` it takes every thread, and with a negative depth every frame.
Result<Array*> dumpThreads(Array* ids, bool withMonitors, bool withSynchronizers, int32_t maxDepth) {
  ThreadReporter reporter;
  std::vector<ThreadReport> reports(ids ? ids->length : 0);
  auto reportOn = [&](Object* javaThread) {
    return reporter.report(javaThread, maxDepth < 0 ? SIZE_MAX : maxDepth, withMonitors, withSynchronizers);
  };
  heap::inspect([&] {
    if (ids)
      return forEachWithId(
          ids, [&](size_t index, Object* javaThread, ThreadRecord&) { reports[index] = reportOn(javaThread); });
    forEachJavaThread([&](Object* javaThread, ThreadRecord&) { reports.push_back(reportOn(javaThread)); });
  });
  return mapToArray(threadInfo, reports, describe);
}

Result<> describeEach(Array* ids, int32_t maxDepth, Array* infos) {
  Array* described = TRY(dumpThreads(ids, /*withMonitors=*/false, /*withSynchronizers=*/false, maxDepth));
  for (int32_t i = 0; i < ids->length; ++i) infos->setObjectAt(i, described->objectAt(i));
  return {};
}

/// The threads on a cycle of waiting for each other's locks, or null.
template <bool WithSynchronizers> Result<Array*> findDeadlocked() {
  prepareToInspectLocks();
  jni::NativeFrame references;
  std::vector<jobject> found;
  heap::inspect([&] {
    for (const std::vector<Object*>& cycle : findDeadlocks(WithSynchronizers))
      std::ranges::transform(cycle, std::back_inserter(found), jni::newLocal);
  });
  if (found.empty()) return nullptr;
  return mapToArray(known::thread, found, [](jobject thread) -> Result<Object*> { return jni::resolve(thread); });
}

using Measure = int64_t (*)(ThreadRecord&);
template <bool IsUserOnly> int64_t cpuTimeOf(ThreadRecord& thread) {
  return threads::processorNanosOf(thread.activity.systemId, IsUserOnly);
}
int64_t allocationOf(ThreadRecord& thread) { return threads::allocatedBytesOf(thread); }

/// The library has filled the results with -1.
template <Measure Of> void measureEach(Array* ids, Array* results) {
  threads::startDeferred();
  threads::stopTheWorld([&] {
    forEachWithId(ids,
                  [&](size_t index, Object*, ThreadRecord& thread) { results->data<int64_t>()[index] = Of(thread); });
  });
}

/// The id 0 is the current thread's.
template <Measure Of> int64_t measure(int64_t id) {
  ThreadRecord& self = ThreadRecord::current();
  if (id == 0 || id == threads::idOf(self.javaThread.get())) return mountedOn(self) && id == 0 ? kUnknown : Of(self);
  int64_t result = kUnknown;
  threads::startDeferred();
  threads::stopTheWorld([&] {
    forEachJavaThread([&](Object* javaThread, ThreadRecord& thread) {
      if (threads::idOf(javaThread) == id) result = Of(thread);
    });
  });
  return result;
}

int64_t totalAllocation() {
  int64_t total = 0;
  threads::stopTheWorld([&] {
    total = threads::bytesOfEndedThreads;
    threads::forEach([&](Thread& thread) { total += threads::allocatedBytesOf(thread); });
  });
  return total;
}

bool isAllocationCounted() { return allocationCounted; }
void setAllocationCounted(bool isCounted) { allocationCounted = isCounted; }

bool isContentionTimed() { return threads::timesContention; }
void setContentionTimed(bool isTimed) { threads::timesContention = isTimed; }

/// The library asks this only for all threads, as it turns the timing on.
void resetContentionTimes() {
  threads::stopTheWorld([] {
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
    builtin<measure<cpuTimeOf<false>>>("getThreadTotalCpuTime0"),
    builtin<measureEach<cpuTimeOf<false>>>("getThreadTotalCpuTime1"),
    builtin<measure<cpuTimeOf<true>>>("getThreadUserCpuTime0"),
    builtin<measureEach<cpuTimeOf<true>>>("getThreadUserCpuTime1"),
    builtin<measure<allocationOf>>("getThreadAllocatedMemory0"),
    builtin<measureEach<allocationOf>>("getThreadAllocatedMemory1"),
    builtin<totalAllocation>("getTotalThreadAllocatedMemory"),
    builtin<setAllocationCounted>("setThreadAllocatedMemoryEnabled0"),
    builtin<setCpuTimeEnabled>("setThreadCpuTimeEnabled0"),
    builtin<setContentionTimed>("setThreadContentionMonitoringEnabled0"),
    builtin<resetContentionTimes>("resetContentionTimes0"),
    builtin<threads::resetPeakCount>("resetPeakThreadCount0"),
};
constexpr Builtin kVmManagement[] = {
    builtin<isCpuTimeEnabled>("isThreadCpuTimeEnabled"),
    builtin<isAllocationCounted>("isThreadAllocatedMemoryEnabled"),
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
