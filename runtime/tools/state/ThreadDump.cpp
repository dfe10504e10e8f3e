#include "runtime/tools/state/ThreadDump.h"

#include "runtime/base/ReleaseTraits.h"
#include "runtime/base/Utf8.h"
#include "runtime/base/Writing.h"
#include "runtime/heap/Walk.h"
#include "runtime/java/StackTrace.h"
#include "runtime/library/jni/References.h"
#include "runtime/model/Module.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/state/Library.h"
#include "runtime/tools/state/Locks.h"

namespace jaot {
namespace {

/// As in a stack trace.
constexpr size_t kMostFrames = 1024;

struct StatusText {
  const char *activity, *state;
};

StatusText describe(ThreadStatus status) {
  switch (status) {
  case ThreadStatus::New:
  case ThreadStatus::Terminated:
  case ThreadStatus::Runnable: break;
  case ThreadStatus::Sleeping: return {"waiting on condition", "TIMED_WAITING (sleeping)"};
  case ThreadStatus::Waiting: return {"in Object.wait()", "WAITING (on object monitor)"};
  case ThreadStatus::TimedWaiting: return {"in Object.wait()", "TIMED_WAITING (on object monitor)"};
  case ThreadStatus::Parked: return {"waiting on condition", "WAITING (parking)"};
  case ThreadStatus::TimedParked: return {"waiting on condition", "TIMED_WAITING (parking)"};
  case ThreadStatus::Blocked: return {"waiting for monitor entry", "BLOCKED (on object monitor)"};
  }
  return {"runnable", "RUNNABLE"};
}

std::string shown(std::string_view text) { return printableLine(standardUtf8(text)); }
std::string quotedName(Object* javaThread) { return concat('"', shown(threads::nameOf(javaThread)), '"'); }
std::string addressOf(const void* address) { return formatted("0x%016zx", reinterpret_cast<uintptr_t>(address)); }

std::string describeLock(Object* object) {
  std::string type = object->klass->externalName();
  if (object->klass->kind == ClassKind::Mirror)
    type += " for " + static_cast<Mirror*>(object)->reflected->externalName();
  return concat('<', addressOf(object), "> (a ", shown(type), ')');
}

std::string headerOf(Object* javaThread, ThreadRecord& thread) {
  const threads::Activity& activity = thread.activity;
  bool isRecent = jdk::traits().hasVirtualThreads;
  Object* mounted = mountedOn(thread);
  StatusText status = describe(threads::statusOf(javaThread));
  int64_t age = activity.startTime ? nanosOn(CLOCK_MONOTONIC) - activity.startTime : 0;
  return concat(quotedName(javaThread), " #", threads::idOf(javaThread),
                isRecent ? concat(" [", activity.systemId, ']') : "", threads::isDaemon(javaThread) ? " daemon" : "",
                formatted(" prio=%d os_prio=0 cpu=%.2fms elapsed=%.2fs tid=", threads::priorityOf(javaThread),
                          millisecondsOf(std::max<int64_t>(threads::processorNanosOf(activity.systemId), 0)),
                          secondsOf(age)),
                addressOf(&thread), formatted(isRecent ? " nid=%d " : " nid=0x%x ", activity.systemId), status.activity,
                "  [", addressOf(thread.stackTop), "]\n",
                mounted ? concat("   Carrying virtual thread #", threads::idOf(mounted))
                        : concat("   java.lang.Thread.State: ", status.state),
                '\n');
}

std::string describeWait(Object* javaThread, const InspectedFrame& top) {
  Wait wait = waitOf(javaThread);
  if (!wait.lock) return {};
  const char* verb = !wait.isMonitor                                          ? "parking to wait for  "
                     : threads::statusOf(javaThread) != ThreadStatus::Blocked ? "waiting on "
                     : top.method->kind == MethodKind::Native                 ? "waiting to re-lock in wait() "
                                                                              : "waiting to lock ";
  return concat("\t- ", verb, describeLock(wait.lock), '\n');
}

std::string framesOf(Object* javaThread, MonitorFinder& finder) {
  InspectedStack stack = inspectStack(javaThread, StackDetail::FramesAndObjects);
  std::vector<HeldMonitor> monitors = finder.monitorsOf(javaThread, stack);
  auto monitor = monitors.begin();
  std::string text;
  for (size_t depth = 0; depth < std::min(stack.frames.size(), kMostFrames); ++depth) {
    const InspectedFrame& frame = stack.frames[depth];
    const Module* module = frame.method->holder->module;
    std::string prefix =
        module->isNamed() ? concat(module->name, module->version.empty() ? "" : "@", module->version, '/') : "";
    text += concat("\tat ", shown(describeFrame(frame, prefix)), '\n');
    if (depth == 0) text += describeWait(javaThread, frame);
    for (; monitor != monitors.end() && std::cmp_equal(monitor->depth, depth); ++monitor)
      text += concat("\t- locked ", describeLock(monitor->object), '\n');
  }
  return text;
}

std::string describeDeadlock(std::span<Object* const> cycle, MonitorFinder& finder) {
  std::string text = "\nFound one Java-level deadlock:\n=============================\n";
  for (Object* javaThread : cycle) {
    Wait wait = waitOf(javaThread);
    std::string address = addressOf(wait.lock), type = shown(wait.lock->klass->externalName());
    text += concat(quotedName(javaThread), ":\n",
                   wait.isMonitor ? concat("  waiting to lock monitor ", address, " (object ", address, ", a ", type)
                                  : concat("  waiting for ownable synchronizer ", address, ", (a ", type),
                   "),\n  which is held by ", quotedName(wait.owner), "\n\n");
  }
  text += concat("Java stack information for the threads listed above:\n", std::string(51, '='), '\n');
  for (Object* javaThread : cycle) text += concat(quotedName(javaThread), ":\n", framesOf(javaThread, finder));
  return text;
}

} // namespace

std::string dumpThreads(bool withSynchronizers) {
  prepareToInspectLocks();
  std::string text =
      concat(formatTime("%Y-%m-%d %H:%M:%S", nanosOn(CLOCK_REALTIME)), "\nFull thread dump ", describeVm(), ":\n\n");
  heap::inspect([&] {
    MonitorFinder finder;
    std::unordered_multimap<Object*, Object*> synchronizers;
    if (withSynchronizers) synchronizers = findOwnedSynchronizers();
    forEachJavaThread([&](Object* javaThread, ThreadRecord& thread) {
      text += headerOf(javaThread, thread) + framesOf(javaThread, finder);
      if (Object* mounted = mountedOn(thread))
        text += concat("   Mounted virtual thread #", threads::idOf(mounted), '\n', framesOf(mounted, finder));
      text += '\n';
      if (!withSynchronizers) return;
      auto [first, end] = synchronizers.equal_range(javaThread);
      text += first == end ? "   Locked ownable synchronizers:\n\t- None\n" : "   Locked ownable synchronizers:\n";
      for (; first != end; ++first) text += concat("\t- ", describeLock(first->second), '\n');
      text += '\n';
    });
    auto [globals, weaks] = jni::countGlobalAndWeak();
    text += concat("JNI global refs: ", globals, ", weak refs: ", weaks, "\n\n");
    std::vector<std::vector<Object*>> cycles = findDeadlocks(/*withSynchronizers=*/true);
    for (const std::vector<Object*>& cycle : cycles) text += describeDeadlock(cycle, finder);
    if (!cycles.empty())
      text += concat("\nFound ", cycles.size(), cycles.size() > 1 ? " deadlocks.\n\n" : " deadlock.\n\n");
  });
  return text;
}

} // namespace jaot
