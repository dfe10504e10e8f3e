// Watching the interpreter at work. Setting an observer rewrites the dispatch table, and all its other calls are on
// slow paths, so an interpreter without one pays nothing for each instruction.
#pragma once

#include "runtime/base/Checks.h"
#include "runtime/execution/Interpreter.h"

#include <atomic>

namespace jaot::interpreter {

/// Each function is called on the frame's own thread. Only `step` may be a safepoint, or run Java code.
class Observer {
public:
  /// Before each instruction, with the frame saved. An exception that it leaves pending is thrown there.
  virtual void step(InterpretedFrame& frame) = 0;
  /// An invoke instruction has selected a method that gets no interpreted frame, such as a native one.
  virtual void callOut(InterpretedFrame& caller, Method* callee) = 0;
  /// The search for a handler of the pending exception has come to this frame.
  virtual void search(InterpretedFrame& frame) = 0;
  virtual void tryHandler(InterpretedFrame& frame, ExceptionHandler handler, HandlerMatch match) = 0;
  /// The frame completes abruptly.
  virtual void abandon(InterpretedFrame& frame) = 0;

  /// Before `callOut`, and it may be a safepoint too. An exception is thrown in place of the call.
  virtual Result<> admitCall(InterpretedFrame& /*caller*/, Method* /*callee*/, const Slot* /*arguments*/) { return {}; }
  /// If false after `search`, the frame's handlers are passed over.
  virtual bool allowsHandlers() const { return true; }

protected:
  ~Observer() = default;
};

inline constinit std::atomic<Observer*> currentObserver = nullptr;

/// Calls the observer, if there is one, for an event that must not be a safepoint.
template <class... Parameters>
void notifyObserver(void (Observer::*event)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  if (Observer* observer = currentObserver) {
    NoSafepointScope noSafepoint;
    (observer->*event)(arguments...);
  }
}

/// Null removes the observer. Other threads may still be calling the old one, so it must not be destroyed.
void setObserver(Observer* observer);

} // namespace jaot::interpreter
