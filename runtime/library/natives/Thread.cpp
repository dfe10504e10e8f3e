#include "runtime/base/ReleaseTraits.h"
#include "runtime/frames/Stack.h"
#include "runtime/heap/Heap.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Known.h"
#include "runtime/java/StackTrace.h"
#include "runtime/java/Strings.h"
#include "runtime/library/natives/Builtin.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Unloading.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/sync/Monitor.h"

#include <algorithm>
#include <sched.h>

namespace jaot {
namespace {

constinit KnownClass stackTraceElement{"java/lang/StackTraceElement"};

template <Ref Thread::* Field> Object* get() { return (Thread::current().*Field).get(); }
constexpr auto currentThread = get<&Thread::currentThread>;

void setCurrentThread(Object* /*carrier*/, Object* thread) { Thread::current().currentThread = thread; }
void setScopedValueCache(Object* cache) { Thread::current().scopedValueCache = cache; }

/// The library asks only after the VM has dropped a thread's bindings, which this one never does.
Object* findScopedValueBindings() { return nullptr; }

/// The address of the counter from which the library takes identifiers.
int64_t getNextThreadIdOffset() {
  static constinit Saved<int64_t> nextId{"next thread id"};
  if (*nextId == 0) *nextId = jdk::traits().firstThreadId;
  return reinterpret_cast<int64_t>(&*nextId);
}

Result<> sleepMillis(int64_t milliseconds) {
  constexpr int64_t kLongest = INT64_MAX / kNanosPerMilli;
  return threads::sleep(std::clamp<int64_t>(milliseconds, -1, kLongest) * kNanosPerMilli);
}

void yield() {
  Thread::current().blocking([] { sched_yield(); });
}

Result<bool> holdsLock(Object* object) {
  if (!object) return throwNullPointer();
  return monitor::isHeld(object);
}

Result<Array*> getThreads() {
  threads::startDeferred();
  Class* arrayClass = TRY(arrayClassOf(known::thread));
  // Nothing can be allocated while the world is stopped, so try until the array has the right length.
  for (int32_t count = 0;;) {
    Array* array = TRY(heap::allocateArray(arrayClass, count));
    count = 0;
    threads::stopTheWorld([&] {
      threads::forEach([&](Thread& thread) {
        Object* javaThread = thread.javaThread.get();
        if (!javaThread || threads::statusOf(javaThread) == ThreadStatus::Terminated) return;
        if (count < array->length) array->setObjectAt(count, javaThread);
        ++count;
      });
    });
    if (count == array->length) return array;
  }
}

Result<Array*> dumpThreads(Array* javaThreads) {
  threads::startDeferred();
  unloading::Pause pause;
  std::vector<std::optional<std::vector<JavaFrame>>> stacks(javaThreads->length);
  threads::stopTheWorld([&] {
    threads::forEach([&](Thread& thread) {
      for (int32_t i = 0; i < javaThreads->length; ++i) {
        if (javaThreads->objectAt(i) != thread.javaThread.get()) continue;
        std::vector<JavaFrame>& frames = stacks[i].emplace();
        walkPlatformStack(thread, [&](JavaFrame frame) {
          frames.push_back(frame);
          return true;
        });
      }
    });
  });
  Class* traceClass = TRY(arrayClassOf(stackTraceElement));
  Class* tracesClass = TRY(arrayClassOf(traceClass));
  Array* traces = TRY(heap::allocateArray(tracesClass, javaThreads->length));
  for (int32_t i = 0; i < traces->length; ++i)
    if (const auto& frames = stacks[i]) traces->setObjectAt(i, TRY(stackTraceElements(*frames)));
  return traces;
}

/// Null unless it is a live platform thread, or a virtual one that is mounted.
Result<Array*> getStackTrace(Object* self) {
  threads::startDeferred();
  unloading::Pause pause;
  std::vector<JavaFrame> frames;
  auto add = [&](JavaFrame frame) {
    if (!frame.method->isHidden) frames.push_back(frame);
    return true;
  };
  threads::stopTheWorld([&] {
    threads::forEach([&](Thread& thread) {
      if (thread.javaThread.get() == self)
        walkPlatformStack(thread, add);
      else if (thread.currentThread.get() == self && thread.fiber)
        walkStack(thread, add);
    });
  });
  return frames.empty() ? nullptr : stackTraceElements(frames);
}

Result<> stop(Object* self, Object* throwable) {
  if (self == currentThread()) return throwObject(throwable);
  return throwNew("java/lang/UnsupportedOperationException", "jaot does not support Thread.stop of another thread");
}

Result<> suspend() {
  return throwNew("java/lang/UnsupportedOperationException", "jaot does not support Thread.suspend");
}

void setNativeName(Object* self, Object* name) {
  if (self == currentThread()) threads::setSystemName(toModifiedUtf8(name));
}

constexpr Builtin kBuiltins[] = {
    builtin<doNothing>("registerNatives"),
    builtin<currentThread>("currentThread"),
    builtin<yield>("yield"),
    builtin<yield>("yield0"),
    builtin<sleepMillis>("sleep"),
    builtin<threads::sleep>("sleep0"),
    builtin<threads::sleep>("sleepNanos0"),
    builtin<get<&Thread::javaThread>>("currentCarrierThread"),
    builtin<setCurrentThread>("setCurrentThread"),
    builtin<get<&Thread::scopedValueCache>>("scopedValueCache"),
    builtin<setScopedValueCache>("setScopedValueCache"),
    builtin<findScopedValueBindings>("findScopedValueBindings"),
    builtin<doNothing>("ensureMaterializedForStackWalk"),
    builtin<getNextThreadIdOffset>("getNextThreadIdOffset"),
    builtin<getStackTrace>("getStackTrace0"),
    builtin<threads::start>("start0"),
    builtin<holdsLock>("holdsLock"),
    builtin<getThreads>("getThreads"),
    builtin<dumpThreads>("dumpThreads"),
    builtin<threads::interrupt>("interrupt0"),
    builtin<doNothing>("clearInterruptEvent"),
    builtin<setNativeName>("setNativeName"),
    // HotSpot too leaves the scheduler's priorities alone on Linux.
    builtin<doNothing>("setPriority0"),
    builtin<stop>("stop0"),
    builtin<suspend>("suspend0"),
    // No thread is ever suspended.
    builtin<doNothing>("resume0"),
};
const BuiltinClass registration{"java/lang/Thread", kBuiltins};

} // namespace
} // namespace jaot
