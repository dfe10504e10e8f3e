// JVMTI's functions for threads, their groups and their monitors.
#include "runtime/code/Debugging.h"
#include "runtime/heap/Walk.h"
#include "runtime/java/CallByName.h"
#include "runtime/java/Strings.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/agents/Events.h"
#include "runtime/tools/agents/FrameEvents.h"
#include "runtime/tools/agents/Suspension.h"
#include "runtime/tools/state/Locks.h"

#include <algorithm>

namespace jaot::jvmti {
namespace {

constinit KnownClass groupClass{"java/lang/ThreadGroup"};

template <class T = Object*> T fieldOf(Object* object, Class* holder, std::string_view name) {
  const Field* field = holder->findField(name);
  return field ? object->get<T>(field->offset) : T{};
}

Status whileStopped(FunctionRef<Status()> work) {
  Status status = kOk;
  prepareToInspectLocks();
  heap::inspect([&] { status = work(); });
  return status;
}

/// The same for a thread that must be alive.
Status whileStopped(Object* thread, FunctionRef<Status()> work) {
  return whileStopped([&] { return isAlive(thread) ? work() : JVMTI_ERROR_THREAD_NOT_ALIVE; });
}

bool isInterrupted(Object* thread) { return fieldOf<bool>(thread, known::thread, "interrupted"); }

Status getState(Environment& /*self*/, JavaThread thread, jint& state) {
  return whileStopped([&] {
    state = stateOf(thread);
    if (state & JVMTI_THREAD_STATE_ALIVE)
      state |= (isSuspended(thread) ? JVMTI_THREAD_STATE_SUSPENDED : 0) |
               (isInterrupted(thread) ? JVMTI_THREAD_STATE_INTERRUPTED : 0);
    return kOk;
  });
}

Status giveThreads(jint& count, jthread*& list, FunctionRef<bool(Object*, ThreadRecord&)> isWanted) {
  std::vector<Object*> found;
  forEachJavaThread([&](Object* thread, ThreadRecord& record) {
    if (isWanted(thread, record)) found.push_back(thread);
  });
  return giveList(found, count, list, jni::newLocal);
}

Status getAll(Environment& /*self*/, jint& count, jthread*& list) {
  return whileStopped([&] { return giveThreads(count, list, [](Object*, ThreadRecord&) { return true; }); });
}

template <bool Suspends> Status suspendOne(Environment& /*self*/, JavaThread thread) {
  return whileStopped([&] { return setSuspended(thread, Suspends); });
}

template <bool Suspends> Status suspendEach(Environment& /*self*/, jint count, const jthread& first,
                                            Status& firstResult) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return whileStopped([&] {
    std::ranges::transform(std::span(&first, count), &firstResult, [](jthread thread) {
      Status status = thread ? detail::check<JavaThread>(thread) : JVMTI_ERROR_INVALID_THREAD;
      return status == kOk ? setSuspended(jni::resolve(thread), Suspends) : status;
    });
    return kOk;
  });
}

template <bool Suspends> Status suspendVirtual(Environment& /*self*/, jint count, const jthread* list) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if (count > 0 && !list) return JVMTI_ERROR_NULL_POINTER;
  return whileStopped([&] {
    std::vector<Object*> excepted(count);
    std::ranges::transform(std::span(list, count), excepted.begin(), jni::resolve);
    if (!std::ranges::all_of(excepted, [](Object* each) { return each && isVirtual(each); }))
      return JVMTI_ERROR_INVALID_THREAD;
    return setAllVirtualSuspended(Suspends, excepted), kOk;
  });
}

template <bool Suspends> void* virtualSuspender() {
  using Exporter = Exported<suspendVirtual<Suspends>, can::kSuspend | can::kSeeVirtualThreads, Runs::InVm>;
  return reinterpret_cast<void*>(Exporter::template call<jint, const jthread*>);
}

Status interrupt(Environment& /*self*/, JavaThread thread) {
  if (Status status = whileStopped(thread, [] { return kOk; }); status != kOk) return status;
  if (isVirtual(thread)) return statusOf(callByName<void>(thread, "interrupt"));
  KnownField<bool>{known::thread, "interrupted"}.atomicIn(thread) = true;
  threads::interrupt(thread);
  return kOk;
}

Status stop(Environment& self, JavaThread thread, Object* exception) {
  // Compiled code leaves for the interpreter only if a debugger has been there from the start.
  if (!debugging::interpretsAllFlag) return JVMTI_ERROR_NOT_AVAILABLE;
  if (!exception->klass->isSubtypeOf(known::throwable)) return JVMTI_ERROR_INVALID_OBJECT;
  Status status = whileStopped(thread, [&] { return stopThread(thread, exception), kOk; });
  jint state = 0;
  return status == kOk && getState(self, thread, state) == kOk && state & JVMTI_THREAD_STATE_WAITING
             ? interrupt(self, thread)
             : status;
}

Status getInfo(Environment& /*self*/, JavaThread thread, jvmtiThreadInfo& info) {
  prepareToInspectThreads();
  Object* group = threads::statusOf(thread) == ThreadStatus::Terminated ? nullptr : threads::groupOf(thread);
  if (isVirtual(thread)) {
    Result<Object*> shared = callStaticByName("java/lang/Thread", "virtualThreadGroup");
    if (!shared.ok()) return statusOf(Thrown{});
    group = *shared;
  }
  info = {copyText(threads::nameOf(thread)),
          isVirtual(thread) ? JVMTI_THREAD_NORM_PRIORITY : threads::priorityOf(thread),
          isVirtual(thread) || threads::isDaemon(thread), jni::newLocal(group),
          jni::newLocal(fieldOf(thread, known::thread, "contextClassLoader"))};
  return kOk;
}

/// Newest first, and each once.
std::vector<HeldMonitor> ownedBy(Object* thread) {
  std::vector<HeldMonitor> owned;
  for (HeldMonitor monitor : MonitorFinder().monitorsOf(thread, inspectStack(thread, StackDetail::FramesAndObjects)))
    if (!monitor.isReleased && !std::ranges::count(owned, monitor.object, &HeldMonitor::object))
      owned.push_back(monitor);
  return owned;
}

Status getOwned(Environment& /*self*/, JavaThread thread, jint& count, jobject*& list) {
  return whileStopped(thread, [&] {
    return giveList(ownedBy(thread), count, list, [](HeldMonitor each) { return jni::newLocal(each.object); });
  });
}

Status getOwnedWithDepths(Environment& /*self*/, JavaThread thread, jint& count, jvmtiMonitorStackDepthInfo*& list) {
  return whileStopped(thread, [&] {
    return giveList(ownedBy(thread), count, list, [](HeldMonitor each) {
      return jvmtiMonitorStackDepthInfo{jni::newLocal(each.object), each.depth};
    });
  });
}

Status getContended(Environment& /*self*/, JavaThread thread, jobject& monitor) {
  return whileStopped(thread, [&] {
    Wait wait = waitOf(thread);
    return monitor = jni::newLocal(wait.isMonitor ? wait.lock : nullptr), kOk;
  });
}

Status getMonitorUsage(Environment& /*self*/, Object* object, jvmtiMonitorUsage& usage) {
  auto areWaiting = [&](bool isBlocked) {
    return [=](Object* thread, ThreadRecord& record) {
      return record.activity.awaitedMonitor == object &&
             (threads::statusOf(thread) == ThreadStatus::Blocked) == isBlocked;
    };
  };
  return whileStopped([&] {
    usage.owner = jni::newLocal(ownerOfMonitor(object));
    usage.entry_count = static_cast<jint>(threads::ownershipOf(object).entries);
    giveThreads(usage.waiter_count, usage.waiters, areWaiting(/*isBlocked=*/true));
    return giveThreads(usage.notify_waiter_count, usage.notify_waiters, areWaiting(/*isBlocked=*/false));
  });
}

Status runAgentThread(Environment& self, JavaThread thread, jvmtiStartFunction body, const void* argument,
                      jint priority) {
  if (!body) return JVMTI_ERROR_NULL_POINTER;
  if (priority < JVMTI_THREAD_MIN_PRIORITY || priority > JVMTI_THREAD_MAX_PRIORITY) return JVMTI_ERROR_INVALID_PRIORITY;
  if (threads::statusOf(thread) != ThreadStatus::New || !threads::groupOf(thread)) return JVMTI_ERROR_INVALID_THREAD;
  return statusOf(threads::startService(thread, [=, environment = &self] {
    jni::stateOf(Thread::current()).isOfAgent = true;
    static_cast<void>(runAgentCode([&](JNIEnv* env) { body(environment, env, const_cast<void*>(argument)); }));
  }));
}

Status setStorage(Environment& self, JavaThread thread, const void* data) {
  wantToolEvent(ToolEvent::ThreadEnding);
  wantToolEvent(ToolEvent::VirtualThreadEnding);
  if (threads::statusOf(thread) == ThreadStatus::Terminated) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  int64_t id = threads::idOf(thread);
  std::lock_guard guard(environmentLock);
  if (data || self.threads.contains(id)) self.threads[id].storage = data;
  return kOk;
}

Status getStorage(Environment& self, JavaThread thread, void*& data) {
  int64_t id = threads::idOf(thread);
  std::lock_guard guard(environmentLock);
  auto found = self.threads.find(id);
  return data = found == self.threads.end() ? nullptr : const_cast<void*>(found->second.storage), kOk;
}

Status getCpuTime(Environment& /*self*/, JavaThread thread, jlong& nanos) {
  ThreadRecord* record = threads::recordOf(thread);
  nanos = record ? threads::processorNanosOf(record->activity.systemId) : -1;
  return nanos < 0 ? JVMTI_ERROR_THREAD_NOT_ALIVE : kOk;
}

bool isGroup(Nullable group) { return group.object && group.object->klass->isSubtypeOf(groupClass); }

Status getTopGroups(Environment& /*self*/, jint& count, jthreadGroup*& list) {
  return giveList(std::array{threads::systemGroup()}, count, list, jni::newLocal);
}

Status getGroupInfo(Environment& /*self*/, Nullable group, jvmtiThreadGroupInfo& info) {
  if (!isGroup(group)) return JVMTI_ERROR_INVALID_THREAD_GROUP;
  Object* name = fieldOf(group.object, groupClass, "name");
  info = {jni::newLocal(fieldOf(group.object, groupClass, "parent")), copyText(name ? toModifiedUtf8(name) : ""),
          fieldOf<int32_t>(group.object, groupClass, "maxPriority"), fieldOf<bool>(group.object, groupClass, "daemon")};
  return kOk;
}

/// It reads the fields, since a suspended thread may hold the group's lock.
Status getChildren(Environment& /*self*/, Nullable group, jint& threadCount, jthread*& threadList, jint& groupCount,
                   jthreadGroup*& groupList) {
  if (!isGroup(group)) return JVMTI_ERROR_INVALID_THREAD_GROUP;
  return whileStopped([&] {
    giveThreads(threadCount, threadList,
                [&](Object* thread, ThreadRecord&) { return threads::groupOf(thread) == group.object; });
    std::vector<Object*> children;
    for (std::string_view name : {"groups", "weaks"}) {
      auto* array = fieldOf<Array*>(group.object, groupClass, name);
      for (int32_t index = 0; array && index < fieldOf<int32_t>(group.object, groupClass, concat('n', name)); ++index) {
        Object* child = array->objectAt(index);
        if (child && name == "weaks") child = fieldOf(child, known::reference, "referent");
        if (child) children.push_back(child);
      }
    }
    return giveList(children, groupCount, groupList, jni::newLocal);
  });
}

} // namespace

void addThreadFunctions(Table& table) {
  table.GetThreadState = exported<getState>;
  table.GetCurrentThread = exported<[](Environment&, jthread& thread) {
    return thread = jni::newLocal(Thread::current().currentThread.get()), kOk;
  }>;
  table.GetAllThreads = exported<getAll>;
  table.SuspendThread = exported<suspendOne<true>, can::kSuspend>;
  table.ResumeThread = exported<suspendOne<false>, can::kSuspend>;
  table.SuspendThreadList = exported<suspendEach<true>, can::kSuspend>;
  table.ResumeThreadList = exported<suspendEach<false>, can::kSuspend>;
  // SuspendAllVirtualThreads and ResumeAllVirtualThreads.
  table.reserved118 = virtualSuspender<true>();
  table.reserved119 = virtualSuspender<false>();
  table.StopThread = exported<stop, can::kSignal>;
  table.InterruptThread = exported<interrupt, can::kSignal>;
  table.GetThreadInfo = exported<getInfo>;
  table.GetOwnedMonitorInfo = exported<getOwned, can::kGetOwnedMonitors>;
  table.GetOwnedMonitorStackDepthInfo = exported<getOwnedWithDepths, can::kGetMonitorDepths>;
  table.GetCurrentContendedMonitor = exported<getContended, can::kGetContendedMonitor>;
  table.GetObjectMonitorUsage = exported<getMonitorUsage, can::kGetMonitorUsage>;
  table.RunAgentThread = exported<runAgentThread>;
  table.SetThreadLocalStorage = exported<setStorage>;
  table.GetThreadLocalStorage = exported<getStorage>;
  table.GetThreadCpuTime = exported<getCpuTime, can::kTimeThreads>;
  table.GetTopThreadGroups = exported<getTopGroups>;
  table.GetThreadGroupInfo = exported<getGroupInfo>;
  table.GetThreadGroupChildren = exported<getChildren>;
}

} // namespace jaot::jvmti
