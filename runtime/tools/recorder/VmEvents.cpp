#include "runtime/tools/recorder/VmEvents.h"

#include "frontend/support/Text.h"
#include "runtime/base/StartTime.h"
#include "runtime/frames/Frames.h"
#include "runtime/heap/CollectorHooks.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Shape.h"
#include "runtime/heap/Statistics.h"
#include "runtime/java/Known.h"
#include "runtime/library/jni/References.h"
#include "runtime/library/natives/SystemProps.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Unloading.h"
#include "runtime/os/Processors.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/threads/ToolEvents.h"
#include "runtime/tools/recorder/Chunks.h"
#include "runtime/tools/recorder/Constants.h"
#include "runtime/tools/recorder/Writers.h"
#include "runtime/tools/state/Library.h"
#include "runtime/tools/state/ServiceThread.h"
#include "runtime/tools/state/Stacks.h"
#include "runtime/tools/state/ThreadDump.h"

#include <fstream>
#include <unistd.h>

namespace jaot::recorder {
namespace {

using Details = const ToolEventDetails&;

struct VmEvent : EventSettings {
  constexpr explicit VmEvent(std::string_view name) : name(name) {}
  std::string_view name;
};

constinit VmEvent executionSample{"jdk.ExecutionSample"}, nativeSample{"jdk.NativeMethodSample"},
    allocationSample{"jdk.ObjectAllocationSample"}, collection{"jdk.GarbageCollection"}, pause{"jdk.GCPhasePause"},
    heapSummary{"jdk.GCHeapSummary"}, monitorEnter{"jdk.JavaMonitorEnter"}, monitorWait{"jdk.JavaMonitorWait"},
    threadPark{"jdk.ThreadPark"}, threadSleep{"jdk.ThreadSleep"}, threadStart{"jdk.ThreadStart"},
    threadEnd{"jdk.ThreadEnd"};
constexpr VmEvent* kEvents[] = {&executionSample, &nativeSample, &allocationSample, &collection,
                                &pause,           &heapSummary,  &monitorEnter,     &monitorWait,
                                &threadPark,      &threadSleep,  &threadStart,      &threadEnd};

constinit KnownField<Object*> parkBlocker{known::thread, "parkBlocker"};
std::atomic<bool> isOn = false;
/// Counts the times that recording has begun.
std::atomic<unsigned> recordings = 0;
[[clang::no_destroy]] constinit ServiceThread sampler{"JFR Sampler"};

int64_t now() { return nanosOn(CLOCK_MONOTONIC); }

/// The caller holds `dataLock`.
void write(std::string_view name, const Record& values) {
  if (const Type* type = findType(name))
    chunks::append(Encoder().event(Encoder().integer(type->id).record(*type, values)).bytes);
}

/// Adds the time, the current thread and its stack to what `describe` gives, which is called under `dataLock`.
void record(VmEvent& event, int64_t start, int64_t end, FunctionRef<Record()> describe) {
  if (!isOn || !event.isEnabled || !start || end - start < event.threshold) return;
  Thread& thread = Thread::current();
  Object* javaThread = thread.currentThread.get();
  std::lock_guard guard(dataLock);
  if (javaThread && writers::isExcluded(javaThread) && !threads::isWorldStopped()) return;
  Record values = describe();
  values.insert(values.end(), {{"startTime", start},
                               {"duration", end - start},
                               {"eventThread", constants::keyOfThread(javaThread)},
                               {"stackTrace", event.hasStackTrace ? constants::keyOfStack(thread) : 0}});
  write(event.name, values);
}

int64_t addressOf(const Object* object) { return reinterpret_cast<int64_t>(object); }

template <VmEvent& Event> void recordMonitor(Details about) {
  record(Event, about.start, now(), [&] {
    return Record{{"monitorClass", constants::keyOfClass(about.object->klass)},
                  {"timeout", about.number},
                  {"timedOut", about.hasTimedOut},
                  {"address", addressOf(about.object)}};
  });
}

void recordPark(Details about) {
  record(threadPark, about.start, now(), [&] {
    Object* blocker = parkBlocker.get(Thread::current().currentThread.get());
    return Record{{"parkedClass", constants::keyOfClass(blocker ? blocker->klass.get() : nullptr)},
                  {"timeout", about.number ? about.number : INT64_MIN},
                  {"until", INT64_MIN},
                  {"address", addressOf(blocker)}};
  });
}

void recordSleep(Details about) {
  // Later releases record it in the library.
  if (typeIdOf(threadSleep.name) >= 0)
    record(threadSleep, about.start, now(), [&] { return Record{{"time", about.number / kNanosPerMilli}}; });
}

template <VmEvent& Event> void recordThread(Details /*about*/) {
  int64_t time = now();
  record(Event, time, time,
         [] { return Record{{"thread", constants::keyOfThread(Thread::current().currentThread.get())}}; });
}

/// A sample stands for all that its thread has allocated since the last one.
void sampleAllocation(Details about) {
  static std::atomic<int64_t> nextTime = 0;
  static constinit thread_local int64_t sampledBytes = 0;
  static constinit thread_local unsigned sampledRecording = 0;
  if (!allocationSample.isEnabled) return;
  int64_t time = now(), due = nextTime, bytes = threads::allocatedBytesOf(Thread::current());
  if (std::exchange(sampledRecording, recordings) != recordings)
    sampledBytes = bytes - static_cast<int64_t>(heap::baseSize(about.object));
  if (time < due || !nextTime.compare_exchange_strong(due, time + allocationSample.interval)) return;
  record(allocationSample, time, time, [&] {
    return Record{{"objectClass", constants::keyOfClass(about.object->klass)},
                  {"weight", bytes - std::exchange(sampledBytes, bytes)}};
  });
}

constexpr std::pair<ToolEvent, void (*)(Details)> kSources[] = {
    {ToolEvent::MonitorEntered, recordMonitor<monitorEnter>},
    {ToolEvent::MonitorWaited, recordMonitor<monitorWait>},
    {ToolEvent::Parked, recordPark},
    {ToolEvent::Slept, recordSleep},
    {ToolEvent::ThreadStarted, recordThread<threadStart>},
    {ToolEvent::ThreadEnding, recordThread<threadEnd>},
    {ToolEvent::Allocated, sampleAllocation}};

template <size_t... Index> auto hooksFor(std::index_sequence<Index...> /*indices*/) {
  return std::array{
      ToolHook(kSources[Index].first, [](Details about) { isOn ? kSources[Index].second(about) : void(); })...};
}
const auto hooks = hooksFor(std::make_index_sequence<std::size(kSources)>());

void recordCollection() {
  const heap::CollectionRecord& last = heap::latestCollection();
  int64_t length = last.end - last.start;
  record(collection, last.start, last.end, [&] {
    return Record{{"gcId", last.id},
                  {"name", last.isFull ? heap::kFullCollector : heap::kYoungCollector},
                  {"cause", last.cause},
                  {"sumOfPauses", length},
                  {"longestPause", length}};
  });
  record(pause, last.start, last.end, [&] { return Record{{"gcId", last.id}, {"name", "GC Pause"}}; });
  for (bool isAfter : {false, true}) {
    int64_t time = isAfter ? last.end : last.start;
    size_t committed = isAfter ? last.committedAfter : last.committedBefore;
    record(heapSummary, time, time, [&] {
      Record space{{"start", kHeapBase},
                   {"committedEnd", kHeapBase + committed},
                   {"committedSize", committed},
                   {"reservedEnd", kHeapBase + heap::maxBytes()},
                   {"reservedSize", heap::maxBytes()}};
      return Record{{"gcId", last.id},
                    {"when", isAfter ? "After GC" : "Before GC"},
                    {"heapSpace", std::vector<Record>{space}},
                    {"heapUsed", isAfter ? last.usedAfter : last.usedBefore}};
    });
  }
}

const heap::CollectorHook onCollection{heap::CollectorEvent::Counted, recordCollection};

/// A thread that was running Java code has stopped at a poll, so samples lean towards the ends of loops and calls.
void sampleThreads(int64_t time) {
  static int64_t nextJava = 0, nextNative = 0;
  auto isDue = [&](const VmEvent& event, int64_t& next) {
    return event.isEnabled && time >= next && (next = time + event.interval);
  };
  bool wantsJava = isDue(executionSample, nextJava), wantsNative = isDue(nativeSample, nextNative);
  if (!wantsJava && !wantsNative) return;
  threads::stopTheWorld([&] {
    std::lock_guard guard(dataLock);
    auto sample = [&](const VmEvent& event, ThreadRecord& thread) {
      write(event.name, {{"startTime", time},
                         {"sampledThread", constants::keyOfThread(thread.currentThread.get())},
                         {"stackTrace", constants::keyOfStack(thread)},
                         {"state", "STATE_RUNNABLE"}});
    };
    std::vector<ThreadRecord*> inNative;
    forEachJavaThread([&](Object* javaThread, ThreadRecord& thread) {
      if (!thread.topFrame || thread.suspended || writers::isExcluded(javaThread)) return;
      if (thread.activity.pollEdges % 2 && wantsJava) sample(executionSample, thread);
      if (thread.topFrame->kind == FrameRecord::Kind::Native && thread.jni && thread.jni->nativeFrame &&
          threads::statusOf(javaThread) == ThreadStatus::Runnable)
        inNative.push_back(&thread);
    });
    // As on HotSpot, they take turns.
    static size_t turn = 0;
    if (wantsNative && !inNative.empty()) sample(nativeSample, *inNative[turn++ % inNative.size()]);
  });
}

Result<> tick() {
  constexpr int64_t kLongestMilliseconds = 100;
  if (isOn) sampleThreads(now());
  chunks::spill();
  int64_t wanted = kLongestMilliseconds;
  for (const VmEvent* event : {&executionSample, &nativeSample})
    if (event->isEnabled) wanted = std::clamp<int64_t>(event->interval / kNanosPerMilli, 1, wanted);
  sampler.setPeriod(wanted);
  return {};
}

Record processorLoad() {
  struct Times {
    double clock = 0, user = 0, system = 0, busy = 0, all = 0;
  };
  static Times before;
  timespec user{};
  // Linux's clock for the user time of a process.
  constexpr clockid_t kUserTime = ~0 * 8 | 1;
  clock_gettime(kUserTime, &user);
  Times after{secondsOf(now()) * processorCount(), secondsOf(user.tv_sec * kNanosPerSecond + user.tv_nsec)};
  after.system = secondsOf(nanosOn(CLOCK_PROCESS_CPUTIME_ID)) - after.user;
  std::ifstream statistics("/proc/stat");
  statistics.ignore(std::size("cpu"));
  constexpr int kColumns = 8, kIdle = 3, kWaiting = 4;
  for (int column = 0; column < kColumns; ++column) {
    double ticks = 0;
    statistics >> ticks;
    after.all += ticks;
    after.busy += column == kIdle || column == kWaiting ? 0 : ticks;
  }
  Times last = std::exchange(before, after);
  if (last.clock == 0 || after.all <= last.all) return {};
  auto share = [&](double Times::* part) {
    return std::clamp((after.*part - last.*part) / (after.clock - last.clock), 0.0, 1.0);
  };
  return {{"jvmUser", share(&Times::user)},
          {"jvmSystem", share(&Times::system)},
          {"machineTotal", (after.busy - last.busy) / (after.all - last.all)}};
}

Record threadStatistics() {
  int64_t daemons = 0;
  threads::stopTheWorld(
      [&] { forEachJavaThread([&](Object* thread, ThreadRecord&) { daemons += threads::isDaemon(thread); }); });
  return {{"activeCount", threads::liveCount()},
          {"daemonCount", daemons},
          {"accumulatedCount", threads::startedCount()},
          {"peakCount", threads::peakCount()}};
}

constexpr std::pair<std::string_view, Record (*)()> kPeriodic[] = {
    {"jdk.CPULoad", processorLoad},
    {"jdk.JavaThreadStatistics", threadStatistics},
    {"jdk.ThreadDump", [] { return Record{{"result", dumpThreads(/*withSynchronizers=*/false)}}; }},
    {"jdk.ClassLoadingStatistics",
     [] {
       return Record{{"loadedClassCount", loadedClassCount()}, {"unloadedClassCount", unloading::unloadedCount()}};
     }},
    {"jdk.JVMInformation", [] {
       return Record{{"jvmName", kVmName},
                     {"jvmVersion", describeVm()},
                     {"jvmArguments", joinWith(vmOptions.arguments, " ")},
                     {"javaArguments", launchProperty("sun.java.command")},
                     {"jvmStartTime", startTime::sinceEpoch() / kNanosPerMilli},
                     {"pid", getpid()}};
     }}};

} // namespace

EventSettings& settingsOf(int64_t typeId) {
  static constinit EventSettings unused;
  for (VmEvent* event : kEvents)
    if (typeIdOf(event->name) == typeId) return *event;
  return unused;
}

Result<> beginRecording() {
  prepareToInspectThreads();
  parkBlocker.field();
  ++recordings;
  isOn = true;
  for (auto [event, action] : kSources) wantToolEvent(event);
  sampler.repeat(tick, 1);
  return sampler.start();
}

void endRecording() {
  isOn = false;
  sampler.repeat(nullptr);
}

bool isRecording() { return isOn; }

void emitPeriodic(int64_t typeId, int64_t time) {
  for (auto [name, describe] : kPeriodic) {
    if (typeIdOf(name) != typeId) continue;
    Record values = describe();
    if (values.empty()) return;
    values.emplace_back("startTime", time);
    std::lock_guard guard(dataLock);
    write(name, values);
  }
}

} // namespace jaot::recorder
