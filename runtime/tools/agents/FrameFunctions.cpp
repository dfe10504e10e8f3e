// JVMTI's functions for stacks and local variables.
#include "runtime/code/Dependencies.h"
#include "runtime/frames/Frames.h"
#include "runtime/heap/Walk.h"
#include "runtime/linking/Loading.h"
#include "runtime/sync/JavaThread.h"
#include "runtime/tools/agents/Debugger.h"
#include "runtime/tools/agents/LocalVariables.h"
#include "runtime/tools/agents/Suspension.h"
#include "runtime/tools/state/Stacks.h"

#include <algorithm>

namespace jaot::jvmti {
namespace {

using Frames = std::span<const InspectedFrame>;

Status withFrames(Object* thread, FunctionRef<Status(Frames)> work) {
  Status status = JVMTI_ERROR_THREAD_NOT_ALIVE;
  prepareToInspectThreads();
  heap::inspect([&] {
    if (isAlive(thread)) status = work(inspectStack(thread, StackDetail::Frames).frames);
  });
  return status;
}

/// `work` gets the frame first, and then all older ones.
Status withFrame(Object* thread, jint depth, FunctionRef<Status(Frames)> work) {
  if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return withFrames(thread, [&](Frames frames) {
    return std::cmp_less(depth, frames.size()) ? work(frames.subspan(depth)) : JVMTI_ERROR_NO_MORE_FRAMES;
  });
}

jvmtiFrameInfo infoOf(const InspectedFrame& frame) {
  return {idOf(frame.method), frame.method->is(kAccNative) ? -1 : jlocation{frame.bci}};
}

jint copyFrames(Frames frames, jint most, jvmtiFrameInfo* buffer) {
  frames = frames.first(std::min<size_t>(frames.size(), most));
  std::ranges::transform(frames, buffer, infoOf);
  return static_cast<jint>(frames.size());
}

Status getTrace(Environment& /*self*/, JavaThread thread, jint start, jint most, jvmtiFrameInfo& buffer, jint& count) {
  if (most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  return withFrames(thread, [&](Frames frames) {
    auto size = static_cast<jint>(frames.size());
    if (start > 0 ? start >= size : start < -size) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    return count = copyFrames(frames.subspan(start < 0 ? size + start : start), most, &buffer), kOk;
  });
}

/// The frames follow the list, in one allocation.
jvmtiStackInfo* tracesOf(std::span<Object* const> javaThreads, jint most) {
  std::vector<InspectedStack> stacks;
  size_t total = 0;
  for (Object* thread : javaThreads)
    total += std::min<size_t>(stacks.emplace_back(inspectStack(thread, StackDetail::Frames)).frames.size(), most);
  auto* list = reinterpret_cast<jvmtiStackInfo*>(
      allocateArray<char>(stacks.size() * sizeof(jvmtiStackInfo) + total * sizeof(jvmtiFrameInfo)));
  auto* buffer = reinterpret_cast<jvmtiFrameInfo*>(list + stacks.size());
  for (size_t index = 0; Object* thread : javaThreads) {
    jint state = stateOf(thread) | (isAlive(thread) && isSuspended(thread) ? JVMTI_THREAD_STATE_SUSPENDED : 0);
    list[index] = {jni::newLocal(thread), state, buffer, copyFrames(stacks[index].frames, most, buffer)};
    buffer += list[index++].frame_count;
  }
  return list;
}

Status getAllTraces(Environment& /*self*/, jint most, jvmtiStackInfo*& list, jint& count) {
  if (most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  prepareToInspectThreads();
  heap::inspect([&] {
    std::vector<Object*> all;
    forEachJavaThread([&](Object* thread, ThreadRecord&) { all.push_back(thread); });
    list = tracesOf(all, most);
    count = static_cast<jint>(all.size());
  });
  return kOk;
}

Status getListedTraces(Environment& /*self*/, jint count, const jthread& first, jint most, jvmtiStackInfo*& list) {
  if (most < 0 || count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  for (jthread thread : std::span(&first, count))
    if (!thread || detail::check<JavaThread>(thread) != kOk) return JVMTI_ERROR_INVALID_THREAD;
  prepareToInspectThreads();
  heap::inspect([&] {
    std::vector<Object*> listed(count);
    std::ranges::transform(std::span(&first, count), listed.begin(), jni::resolve);
    list = tracesOf(listed, most);
  });
  return kOk;
}

Status getCount(Environment& /*self*/, JavaThread thread, jint& count) {
  return withFrames(thread, [&](Frames frames) { return count = static_cast<jint>(frames.size()), kOk; });
}

Status getLocation(Environment& /*self*/, JavaThread thread, jint depth, jmethodID& method, jlocation& location) {
  return withFrame(thread, depth, [&](Frames frames) {
    jvmtiFrameInfo info = infoOf(frames[0]);
    return method = info.method, location = info.location, kOk;
  });
}

/// Whether it is interpreted, or will be as soon as it runs again if its code is withdrawn.
bool canBeInterpreted(const InspectedFrame& frame) {
  return frame.locals && (!frame.code || frame.code->withdrawnFlag);
}

void moveToInterpreter(const InspectedFrame& frame) {
  if (frame.code) dependencies::withdraw(frame.code, "a debugger needs one of its frames");
}

Status notifyPop(Environment& self, JavaThread thread, jint depth) {
  return withFrame(thread, depth, [&](Frames frames) {
    const InspectedFrame& frame = frames[0];
    if (thread != Thread::current().currentThread.get() && !isSuspended(thread))
      return JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    if (!canBeInterpreted(frame)) return JVMTI_ERROR_OPAQUE_FRAME;
    moveToInterpreter(frame);
    if (!frame.code)
      reinterpret_cast<InterpretedFrame*>(frame.locals + frame.method->code().maxLocals)->isAwaited = true;
    std::lock_guard guard(environmentLock);
    self.threads[threads::idOf(thread)].framePops[frames.size()] = frame.method;
    debugger::updateObserver();
    return kOk;
  });
}

Status clearPops(Environment& self, JavaThread thread) {
  int64_t id = threads::idOf(thread);
  std::lock_guard guard(environmentLock);
  if (self.threads.contains(id)) self.threads[id].framePops.clear();
  debugger::updateObserver();
  return kOk;
}

/// `use` gets the slot that holds the value, and the declared type if that is known.
Status withLocal(Object* thread, jint depth, jint slot, BasicType type,
                 FunctionRef<Status(const InspectedFrame&, Slot&, std::string_view descriptor)> use) {
  return withFrame(thread, depth, [&](Frames frames) {
    const InspectedFrame& frame = frames[0];
    if (!frame.locals) return JVMTI_ERROR_OPAQUE_FRAME;
    if (slot < 0 || slot + slotCount(type) > frame.method->code().maxLocals) return JVMTI_ERROR_INVALID_SLOT;
    std::string_view descriptor;
    // It may have been assigned by the instruction just before the end of its range.
    for (const LocalVariable& variable : localVariablesOf(frame.method))
      if (variable.slot == slot && frame.bci >= variable.start && frame.bci <= variable.start + variable.length &&
          (descriptor.empty() || frame.bci < variable.start + variable.length))
        descriptor = variable.descriptor;
    if (!descriptor.empty()) {
      BasicType declared = basicTypeOf(descriptor);
      if ((sizeShift(declared) < sizeShift(BasicType::Int) ? BasicType::Int : declared) != type)
        return JVMTI_ERROR_TYPE_MISMATCH;
    }
    return use(frame, frame.locals[slot + slotCount(type) - 1], descriptor);
  });
}

template <class T, BasicType Type> Status getLocal(Environment& /*self*/, JavaThread thread, jint depth, jint slot,
                                                   T& value) {
  return withLocal(thread, depth, slot, Type, [&](const InspectedFrame&, Slot& local, std::string_view) {
    if constexpr (Type == BasicType::Reference) {
      auto* object = local.as<Object*>();
      if (object && !heap::objectStartingAt(reinterpret_cast<uintptr_t>(object))) return JVMTI_ERROR_TYPE_MISMATCH;
      value = jni::newLocal(object);
    } else {
      value = local.as<T>();
    }
    return kOk;
  });
}

Status getReceiver(Environment& self, JavaThread thread, jint depth, jobject& value) {
  Status status = withFrame(
      thread, depth, [](Frames frames) { return frames[0].method->isStatic() ? JVMTI_ERROR_INVALID_SLOT : kOk; });
  return status == kOk ? getLocal<jobject, BasicType::Reference>(self, thread, depth, 0, value) : status;
}

/// A class that the method's loader has not seen yet has no instances that the method could know of.
bool fits(const Object* object, std::string_view descriptor, const Method* method) {
  if (!object || descriptor.empty()) return true;
  std::string_view name = descriptor[0] == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
  Class* declared = findLoadedClass(method->holder->loader, name);
  if (!declared) declared = findLoadedClass(object->klass->loader, name);
  if (!declared) declared = findLoadedClass(bootLoader(), name);
  return declared && object->klass->isSubtypeOf(declared);
}

template <class T, BasicType Type> Status setLocal(Environment& /*self*/, JavaThread thread, jint depth, jint slot,
                                                   T value) {
  return withLocal(thread, depth, slot, Type,
                   [&](const InspectedFrame& frame, Slot& local, std::string_view descriptor) {
                     if (!canBeInterpreted(frame)) return JVMTI_ERROR_OPAQUE_FRAME;
                     if constexpr (Type == BasicType::Reference) {
                       // A young collection does not look at the stack of a virtual thread that has long been parked.
                       if (!runnerOf(thread)) return JVMTI_ERROR_OPAQUE_FRAME;
                       if (!fits(value.object, descriptor, frame.method)) return JVMTI_ERROR_TYPE_MISMATCH;
                       local = Slot::of(value.object);
                       // Its code may know that the former value was not null.
                       moveToInterpreter(frame);
                     } else {
                       local = Slot::of(value);
                     }
                     return kOk;
                   });
}

} // namespace

void addFrameFunctions(Table& table) {
  using enum BasicType;
  table.GetStackTrace = exported<getTrace>;
  table.GetAllStackTraces = exported<getAllTraces>;
  table.GetThreadListStackTraces = exported<getListedTraces>;
  table.GetFrameCount = exported<getCount>;
  table.GetFrameLocation = exported<getLocation>;
  table.NotifyFramePop = exported<notifyPop, can::kSeeFramePops>;
  // ClearAllFramePops.
  table.reserved67 = reinterpret_cast<void*>(Exported<clearPops, can::kSeeFramePops, Runs::InVm>::call<jthread>);
  table.GetLocalInstance = exported<getReceiver, can::kAccessLocals>;
  table.GetLocalObject = exported<getLocal<jobject, Reference>, can::kAccessLocals>;
  table.GetLocalInt = exported<getLocal<jint, Int>, can::kAccessLocals>;
  table.GetLocalLong = exported<getLocal<jlong, Long>, can::kAccessLocals>;
  table.GetLocalFloat = exported<getLocal<jfloat, Float>, can::kAccessLocals>;
  table.GetLocalDouble = exported<getLocal<jdouble, Double>, can::kAccessLocals>;
  table.SetLocalObject = exported<setLocal<Nullable, Reference>, can::kAccessLocals>;
  table.SetLocalInt = exported<setLocal<jint, Int>, can::kAccessLocals>;
  table.SetLocalLong = exported<setLocal<jlong, Long>, can::kAccessLocals>;
  table.SetLocalFloat = exported<setLocal<jfloat, Float>, can::kAccessLocals>;
  table.SetLocalDouble = exported<setLocal<jdouble, Double>, can::kAccessLocals>;
}

} // namespace jaot::jvmti
