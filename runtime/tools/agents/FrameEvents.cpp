#include "runtime/tools/agents/FrameEvents.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/execution/Observer.h"
#include "runtime/frames/Stack.h"
#include "runtime/heap/Heap.h"
#include "runtime/linking/Resolution.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/agents/Debugger.h"
#include "runtime/tools/agents/Events.h"

#include <algorithm>

namespace jaot::jvmti {
namespace {

/// Global references to exceptions, by the identifiers of the threads that are to throw them.
[[clang::no_destroy]] std::map<int64_t, jobject> stops;
std::atomic<bool> hasStops = false;

/// The identity hash of the exception that the thread has reported, until that is caught.
constinit thread_local int32_t reportedException = 0;

int64_t currentId() { return threads::idOf(Thread::current().currentThread.get()); }

size_t currentDepth() {
  size_t depth = 0;
  walkStack(Thread::current(), [&](JavaFrame) { return ++depth; });
  return depth;
}

/// Makes a local reference.
jvalue valueOf(Slot slot, BasicType type) {
  return type == BasicType::Reference ? jvalue{.l = jni::newLocal(slot.as<Object*>())} : jvalue{.j = slot.as<jlong>()};
}

/// Those that concern the current thread. The caller holds `environmentLock`.
std::map<size_t, const Method*>* framePopsOf(Environment& environment, int64_t id) {
  auto found = environment.threads.find(id);
  return found == environment.threads.end() || found->second.framePops.empty() ? nullptr : &found->second.framePops;
}

/// A frame whose end was asked for while it was compiled has just come to the interpreter.
bool continuesAwaitedFrame(const InterpretedFrame& frame) {
  bool continues = false;
  int64_t id = currentId();
  std::lock_guard guard(environmentLock);
  forEachEnvironment([&](Environment& each) {
    const auto* pops = framePopsOf(each, id);
    if (pops && std::ranges::count(*pops, frame.method.get(), [](auto pop) { return pop.second; }))
      continues |= pops->contains(currentDepth());
  });
  return continues;
}

/// Forgets the awaited frames from this depth up, and gives whether the one at it was among them.
bool takeFramePops(Environment& environment, size_t depth) {
  int64_t id = currentId();
  std::lock_guard guard(environmentLock);
  auto* pops = framePopsOf(environment, id);
  if (!pops) return false;
  bool wasAwaited = pops->contains(depth);
  pops->erase(pops->lower_bound(depth), pops->end());
  debugger::updateObserver();
  return wasAwaited;
}

void reportExit(InterpretedFrame& frame, bool isAbrupt) {
  Method* method = frame.method;
  Object* thread = Thread::current().currentThread.get();
  if (isEnabled(JVMTI_EVENT_METHOD_EXIT))
    forEachListener(JVMTI_EVENT_METHOD_EXIT, [&](Environment& each) {
      bool hasResult = !isAbrupt && method->returnType != BasicType::Void;
      callBack(each, &Callbacks::MethodExit, thread, method, isAbrupt,
               hasResult ? valueOf(*frame.sp, method->returnType) : jvalue{.j = 0});
    });
  if (!frame.isAwaited) return;
  std::set<Environment*> awaiting;
  size_t depth = currentDepth();
  forEachEnvironment([&](Environment& each) {
    if (takeFramePops(each, depth)) awaiting.insert(&each);
  });
  forEachListener(JVMTI_EVENT_FRAME_POP, [&](Environment& each) {
    if (awaiting.contains(&each)) callBack(each, &Callbacks::FramePop, thread, method, isAbrupt);
  });
  // What a callback has asked for meanwhile is of no use.
  forEachEnvironment([&](Environment& each) { takeFramePops(each, depth); });
}

template <class Set> bool has(const Set& set, const typename Set::value_type& member) {
  std::lock_guard guard(environmentLock);
  return set.contains(member);
}

void reportFieldUse(InterpretedFrame& frame, const Instruction& instruction) {
  Result<Field*> resolved = resolveField(frame.method, instruction.index, useOf(instruction.opcode));
  // The instruction will fail by itself.
  if (!resolved.ok()) return static_cast<void>(takePendingException());
  Field* field = *resolved;
  bool reads = instruction.opcode == Opcode::getstatic || instruction.opcode == Opcode::getfield;
  Object* object = field->isStatic() ? nullptr : (frame.sp - (reads ? 0 : slotCount(field->type)))->as<Object*>();
  if (!object && !field->isStatic()) return;
  Object* thread = Thread::current().currentThread.get();
  forEachListener(reads ? JVMTI_EVENT_FIELD_ACCESS : JVMTI_EVENT_FIELD_MODIFICATION, [&](Environment& each) {
    if (!has(reads ? each.accessWatches : each.modificationWatches, field)) return;
    auto report = [&](auto callback, auto... rest) {
      callBack(each, callback, thread, frame.method.get(), instruction.bci, field->holder.get(), object, field,
               rest...);
    };
    reads ? report(&Callbacks::FieldAccess)
          : report(&Callbacks::FieldModification, static_cast<char>(field->type), valueOf(*frame.sp, field->type));
  });
}

void throwIfStopped() {
  int64_t id = currentId();
  std::unique_lock guard(environmentLock);
  auto stop = stops.extract(id);
  if (!stop) return;
  hasStops = !stops.empty();
  debugger::updateObserver();
  guard.unlock();
  Thread::current().pendingException = jni::resolve(stop.mapped());
  jni::deleteGlobal(stop.mapped());
}

class FrameObserver final : public interpreter::Observer {
  void step(InterpretedFrame& frame) override {
    if (!Thread::current().javaThread.bits) return;
    unsigned bci = frame.bci();
    if (!std::exchange(frame.isAnnounced, true)) {
      frame.isAwaited |= continuesAwaitedFrame(frame);
      if (bci == 0) post(JVMTI_EVENT_METHOD_ENTRY, &Callbacks::MethodEntry, frame.method.get());
    }
    post(JVMTI_EVENT_SINGLE_STEP, &Callbacks::SingleStep, frame.method.get(), bci);
    if (frame.method->isInspected) {
      forEachListener(JVMTI_EVENT_BREAKPOINT, [&](Environment& each) {
        if (has(each.breakpoints, {frame.method, bci}))
          callBack(each, &Callbacks::Breakpoint, Thread::current().currentThread.get(), frame.method.get(), bci);
      });
      if (Opcode opcode{*frame.pc}; opcode >= Opcode::getstatic && opcode <= Opcode::putfield)
        reportFieldUse(frame, decode(frame.body->code, bci));
    }
    if (hasStops) throwIfStopped();
    if (infoOf(Opcode{*frame.pc}).is(OpcodeInfo::kReturns) && !Thread::current().pendingException.bits)
      reportExit(frame, /*isAbrupt=*/false);
  }
  void callOut(InterpretedFrame& /*caller*/, Method* /*callee*/) override {}
  void search(InterpretedFrame& /*frame*/) override {}
  void tryHandler(InterpretedFrame& /*frame*/, ExceptionHandler /*handler*/, HandlerMatch /*match*/) override {}
  void abandon(InterpretedFrame& /*frame*/) override {}
};

constinit FrameObserver observer;

/// By the names of the exception's classes, so that nothing need be loaded.
std::optional<unsigned> handlerIn(JavaFrame frame, const Class* thrown) {
  const Code& code = frame.method->code();
  for (unsigned index = 0; frame.method->kind == MethodKind::Bytecode && index < code.handlerCount; ++index) {
    ExceptionHandler handler = code.handler(index);
    if (frame.bci < handler.start || frame.bci >= handler.end) continue;
    for (const Class* klass = thrown; klass; klass = klass->super)
      if (!handler.catchType || klass->name == frame.method->pool().text(handler.catchType)) return handler.handler;
  }
  return std::nullopt;
}

void reportThrow(const ToolEventDetails& /*details*/) {
  Object* exception = Thread::current().pendingException.get();
  if (!exception || !isEnabled(JVMTI_EVENT_EXCEPTION) || heap::identityHash(exception) == reportedException) return;
  JavaFrame origin{}, catcher{};
  walkStack(Thread::current(), [&](JavaFrame frame) {
    if (!origin.method) origin = frame;
    if (std::optional<unsigned> handler = handlerIn(frame, exception->klass)) catcher = {frame.method, *handler};
    return !catcher.method;
  });
  if (!origin.method) return;
  jlocation location = origin.method->is(kAccNative) ? -1 : jlocation{origin.bci};
  post(JVMTI_EVENT_EXCEPTION, &Callbacks::Exception, origin.method, location, exception, catcher.method, catcher.bci);
  reportedException = heap::identityHash(exception);
}

void reportCatch(const ToolEventDetails& about) {
  reportedException = 0;
  if (!isEnabled(JVMTI_EVENT_EXCEPTION_CATCH)) return;
  // Compiled frames that the exception has ended were not reported.
  forEachEnvironment([depth = currentDepth()](Environment& each) { takeFramePops(each, depth + 1); });
  Method* method = nullptr;
  walkStack(Thread::current(), [&](JavaFrame frame) { return !(method = frame.method); });
  post(JVMTI_EVENT_EXCEPTION_CATCH, &Callbacks::ExceptionCatch, method, about.number,
       Thread::current().pendingException.get());
}

const ToolHook hooks[] = {
    {ToolEvent::Thrown, reportThrow},
    {ToolEvent::Caught, reportCatch},
    {ToolEvent::FrameAbandoned,
     [](const ToolEventDetails&) {
       reportExit(*static_cast<InterpretedFrame*>(Thread::current().topFrame), /*isAbrupt=*/true);
     }},
};

} // namespace

void observeFrames(bool isOn) {
  if (isOn != (interpreter::currentObserver == &observer)) interpreter::setObserver(isOn ? &observer : nullptr);
}

void stopThread(Object* javaThread, Object* exception) {
  int64_t id = threads::idOf(javaThread);
  jobject reference = jni::newGlobal(exception);
  {
    std::lock_guard guard(environmentLock);
    std::swap(stops[id], reference);
    hasStops = true;
    debugger::updateObserver();
  }
  if (reference) jni::deleteGlobal(reference);
}

bool hasThreadsToStop() { return hasStops; }

} // namespace jaot::jvmti
