// The frame and the lock of a native method.
#pragma once

#include "runtime/frames/Frames.h"
#include "runtime/sync/Monitor.h"
#include "runtime/threads/ToolEvents.h"

namespace jaot {

/// Runs `body` as the method. Without `arguments`, the caller keeps the objects among them on its own stack.
template <class Body>
Result<Slot> runAsNativeMethod(Method* method, const Slot* arguments, Object* receiverOrMirror, const Body& body) {
  Thread& thread = Thread::current();
  Object* lock = method->isSynchronized() ? receiverOrMirror : nullptr;
  NativeFrame frame{{thread.topFrame, FrameRecord::Kind::Native}, method, arguments, lock, nullptr};
  thread.topFrame = &frame;
  if (lock) monitor::enter(lock);
  Result<Slot> result = body(frame);
  frame.stackPointer = nullptr;
  if (!result.ok()) notifyTools(ToolEvent::Thrown);
  if (lock && !monitor::exit(lock).ok()) result = Thrown{};
  Thread::current().topFrame = frame.caller;
  return result;
}

} // namespace jaot
