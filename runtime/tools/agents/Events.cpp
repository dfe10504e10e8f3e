// The events of threads, classes, monitors and collections. Those of frames are in Debugger.cpp.
#include "runtime/tools/agents/Events.h"

#include "runtime/heap/CollectorHooks.h"
#include "runtime/linking/Transformation.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/agents/Debugger.h"
#include "runtime/tools/agents/Transformers.h"
#include "runtime/tools/state/ServiceThread.h"

namespace jaot::jvmti {
namespace {

using Details = const ToolEventDetails&;

[[clang::no_destroy]] constinit ServiceThread freeReporter{"Agent Service"};

constexpr std::pair<jvmtiEvent, ToolEvent> kSources[] = {
    {JVMTI_EVENT_THREAD_START, ToolEvent::ThreadStarted},
    {kVirtualThreadStart, ToolEvent::VirtualThreadStarted},
    {JVMTI_EVENT_CLASS_LOAD, ToolEvent::ClassLoaded},
    {JVMTI_EVENT_CLASS_PREPARE, ToolEvent::ClassLinked},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTER, ToolEvent::MonitorContended},
    {JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, ToolEvent::MonitorEntered},
    {JVMTI_EVENT_MONITOR_WAIT, ToolEvent::MonitorWaiting},
    {JVMTI_EVENT_MONITOR_WAITED, ToolEvent::MonitorWaited},
    {JVMTI_EVENT_EXCEPTION, ToolEvent::Thrown},
    {JVMTI_EVENT_EXCEPTION, ToolEvent::Caught},
    {JVMTI_EVENT_EXCEPTION_CATCH, ToolEvent::Caught},
};

void forgetCurrentThread() {
  if (!firstEnvironment) return;
  int64_t id = threads::idOf(Thread::current().currentThread.get());
  bool hadEvents = false;
  {
    std::lock_guard guard(environmentLock);
    forEachEnvironment([&](Environment& each) {
      if (auto gone = each.threads.extract(id)) hadEvents |= gone.mapped().events || !gone.mapped().framePops.empty();
    });
  }
  if (hadEvents) updateEvents();
}

const ToolHook hooks[] = {
    {ToolEvent::ThreadStarted, [](Details) { post(JVMTI_EVENT_THREAD_START, &Callbacks::ThreadStart); }},
    {ToolEvent::ThreadEnding,
     [](Details) { post(JVMTI_EVENT_THREAD_END, &Callbacks::ThreadEnd), forgetCurrentThread(); }},
    {ToolEvent::VirtualThreadStarted, [](Details) { post(kVirtualThreadStart, &Callbacks::VirtualThreadStart); }},
    {ToolEvent::VirtualThreadEnding,
     [](Details) { post(kVirtualThreadEnd, &Callbacks::VirtualThreadEnd), forgetCurrentThread(); }},
    {ToolEvent::ClassLoaded, [](Details about) { post(JVMTI_EVENT_CLASS_LOAD, &Callbacks::ClassLoad, about.klass); }},
    {ToolEvent::ClassLinked,
     [](Details about) { post(JVMTI_EVENT_CLASS_PREPARE, &Callbacks::ClassPrepare, about.klass); }},
    {ToolEvent::MonitorContended,
     [](Details about) { post(JVMTI_EVENT_MONITOR_CONTENDED_ENTER, &Callbacks::MonitorContendedEnter, about.object); }},
    {ToolEvent::MonitorEntered,
     [](Details about) {
       post(JVMTI_EVENT_MONITOR_CONTENDED_ENTERED, &Callbacks::MonitorContendedEntered, about.object);
     }},
    {ToolEvent::MonitorWaiting,
     [](Details about) { post(JVMTI_EVENT_MONITOR_WAIT, &Callbacks::MonitorWait, about.object, about.number); }},
    {ToolEvent::MonitorWaited,
     [](Details about) {
       post(JVMTI_EVENT_MONITOR_WAITED, &Callbacks::MonitorWaited, about.object, about.hasTimedOut);
     }},
};

/// The world is stopped, so the callback may use only the functions that run anywhere.
template <jvmtiEvent Event, auto Callback> void postInPause() {
  if (!isEnabled(Event)) return;
  forEachEnvironment([](Environment& each) {
    if (auto function = each.callbacks.*Callback; function && each.globalEvents & bitOf(Event)) function(&each);
  });
}

const heap::CollectorHook collectorHooks[] = {
    {heap::CollectorEvent::Starting,
     postInPause<JVMTI_EVENT_GARBAGE_COLLECTION_START, &Callbacks::GarbageCollectionStart>},
    {heap::CollectorEvent::Finished,
     postInPause<JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, &Callbacks::GarbageCollectionFinish>},
};

} // namespace

Result<> runAgentCode(FunctionRef<void(JNIEnv*)> code) {
  jni::NativeFrame frame;
  // With no Java frame below it, FindClass is to use the system class loader.
  auto& state = *static_cast<JniState*>(frame.env());
  bool wasForeign = std::exchange(state.isForeign, true);
  Result<> result = frame.run([&] { code(frame.env()); });
  state.isForeign = wasForeign;
  return result;
}

void forEachListener(jvmtiEvent event, FunctionRef<void(Environment&)> call) {
  if (phase == JVMTI_PHASE_ONLOAD || phase == JVMTI_PHASE_DEAD) return;
  Object* pending = takePendingException();
  forEachEnvironment([&](Environment& each) {
    if (!each.wants(event)) return;
    jni::NativeFrame locals;
    call(each);
    takePendingException();
  });
  Thread::current().pendingException = pending;
}

void postFreed(Environment& environment, std::vector<jlong> tags) {
  if (!(environment.globalEvents & bitOf(JVMTI_EVENT_OBJECT_FREE))) return;
  freeReporter.post([&environment, tags = std::move(tags)] {
    return runAgentCode([&](JNIEnv*) {
      for (jlong tag : tags)
        if (auto function = environment.callbacks.ObjectFree;
            function && phase == JVMTI_PHASE_LIVE && !environment.isDisposed)
          function(&environment, tag);
    });
  });
}

void updateEvents() {
  uint64_t all = 0;
  {
    std::lock_guard guard(environmentLock);
    forEachEnvironment([&](Environment& each) {
      uint64_t events = each.globalEvents;
      for (const auto& [id, settings] : each.threads) events |= settings.events;
      all |= each.anyEvents = events;
    });
    enabledEvents = all;
    debugger::updateObserver();
  }
  for (auto [event, source] : kSources)
    if (all & bitOf(event)) wantToolEvent(source);
  wantToolEvent(ToolEvent::ThreadEnding);
  wantToolEvent(ToolEvent::VirtualThreadEnding);
  if (all &
      (bitOf(JVMTI_EVENT_CLASS_LOAD) | bitOf(JVMTI_EVENT_CLASS_PREPARE) | bitOf(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)))
    isLoadingWatched = true;
  if (all & bitOf(JVMTI_EVENT_CLASS_FILE_LOAD_HOOK)) transformClassFile = transformAtLoad;
  if (all & bitOf(JVMTI_EVENT_OBJECT_FREE) && !freeReporter.start().ok()) takePendingException();
}

} // namespace jaot::jvmti
