#include "runtime/tools/agents/Suspension.h"

#include "runtime/sync/JavaThread.h"
#include "runtime/threads/ToolEvents.h"
#include "runtime/tools/state/Stacks.h"

#include <algorithm>

namespace jaot::jvmti {
namespace {

/// It changes only while the world is stopped.
struct Suspensions {
  bool areVirtualSuspended = false;
  /// By identifier: the platform threads that are suspended, and the virtual ones that are not as the rest are.
  std::set<int64_t> platform, unusual;
};
[[clang::no_destroy]] Suspensions suspensions;

void applyTo(ThreadRecord& runner) {
  Object *own = runner.javaThread.get(), *mounted = mountedOn(runner);
  threads::setSuspended(runner, mounted ? isSuspended(mounted) : own && isSuspended(own));
}

void stopIfSuspended(const ToolEventDetails& /*details*/) {
  if (isSuspended(Thread::current().currentThread.get()))
    threads::stopTheWorld([] { applyTo(ThreadRecord::current()); });
}

// A carrier that has been suspended goes on for as long as it carries a virtual thread that is not.
const ToolHook hooks[] = {{ToolEvent::VirtualThreadMounted, stopIfSuspended},
                          {ToolEvent::VirtualThreadUnmounted, [](const ToolEventDetails&) {
                             if (isSuspended(Thread::current().javaThread.get()))
                               threads::stopTheWorld([] { applyTo(ThreadRecord::current()); });
                           }}};

/// The library numbers the states anew in each release, but keeps their names.
jint stateOfVirtual(Object* thread) {
  int32_t state = thread->get<int32_t>(thread->klass->findField("state")->offset);
  auto is = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) {
      const Field* constant = thread->klass->findField(name);
      return constant && thread->klass->mirror()->get<int32_t>(constant->offset) == state;
    });
  };
  ThreadStatus status = is({"NEW"})                                ? ThreadStatus::New
                        : is({"TERMINATED"})                       ? ThreadStatus::Terminated
                        : is({"PARKED", "PINNED"})                 ? ThreadStatus::Parked
                        : is({"TIMED_PARKED", "TIMED_PINNED"})     ? ThreadStatus::TimedParked
                        : is({"BLOCKED", "BLOCKING", "UNBLOCKED"}) ? ThreadStatus::Blocked
                        : is({"WAIT"})                             ? ThreadStatus::Waiting
                        : is({"TIMED_WAIT"})                       ? ThreadStatus::TimedWaiting
                                                                   : ThreadStatus::Runnable;
  ThreadRecord* carrier = status == ThreadStatus::Runnable ? runnerOf(thread) : nullptr;
  return static_cast<jint>(carrier ? threads::statusOf(carrier->javaThread.get()) : status);
}

void watchMounts() {
  wantToolEvent(ToolEvent::VirtualThreadMounted);
  wantToolEvent(ToolEvent::VirtualThreadUnmounted);
}

} // namespace

jint stateOf(Object* javaThread) {
  return isVirtual(javaThread) ? stateOfVirtual(javaThread) : static_cast<jint>(threads::statusOf(javaThread));
}

bool isAlive(Object* javaThread) { return stateOf(javaThread) & JVMTI_THREAD_STATE_ALIVE; }

bool isSuspended(Object* javaThread) {
  int64_t id = threads::idOf(javaThread);
  return isVirtual(javaThread) ? suspensions.areVirtualSuspended != suspensions.unusual.contains(id)
                               : suspensions.platform.contains(id);
}

Status setSuspended(Object* javaThread, bool suspends) {
  if (!isAlive(javaThread)) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  if (isSuspended(javaThread) == suspends)
    return suspends ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
  watchMounts();
  std::set<int64_t>& ids = isVirtual(javaThread) ? suspensions.unusual : suspensions.platform;
  if (int64_t id = threads::idOf(javaThread); !ids.erase(id)) ids.insert(id);
  if (ThreadRecord* runner = runnerOf(javaThread)) applyTo(*runner);
  return kOk;
}

void setAllVirtualSuspended(bool areSuspended, std::span<Object* const> excepted) {
  watchMounts();
  std::set<int64_t> unusual;
  for (Object* thread : excepted)
    if (isSuspended(thread) != areSuspended) unusual.insert(threads::idOf(thread));
  suspensions.areVirtualSuspended = areSuspended;
  suspensions.unusual = std::move(unusual);
  forEachJavaThread([](Object*, ThreadRecord& runner) { applyTo(runner); });
}

} // namespace jaot::jvmti
