// Watching the interpreter at work. An observer takes the place of every entry in the table of handlers, and is
// otherwise told only on slow paths, so an interpreter without one pays nothing for each instruction.
#pragma once

#include "runtime/frames/Frames.h"

#include <atomic>

namespace jaot::interpreter {

/// What one entry of an exception table makes of the pending exception.
enum class HandlerMatch : uint8_t { OutOfRange, OtherType, UnresolvableType, Catches };

/// Each call comes on the frame's own thread, and must not run Java code. Only `step` may be a safepoint.
class Observer {
public:
  /// Before each instruction, with the frame saved.
  virtual void step(InterpretedFrame& frame) = 0;
  /// An invoke instruction has selected a method that gets no interpreted frame, such as a native one.
  virtual void callOut(InterpretedFrame& caller, Method* callee) = 0;
  /// The search for a handler of the pending exception has come to this frame.
  virtual void search(InterpretedFrame& frame) = 0;
  virtual void tryHandler(InterpretedFrame& frame, ExceptionHandler handler, HandlerMatch match) = 0;
  /// The frame completes abruptly.
  virtual void abandon(InterpretedFrame& frame) = 0;

protected:
  ~Observer() = default;
};

inline constinit std::atomic<Observer*> currentObserver = nullptr;

/// Null ends the observing. Other threads may still be within the old observer, so it must live on.
void setObserver(Observer* observer);

} // namespace jaot::interpreter
