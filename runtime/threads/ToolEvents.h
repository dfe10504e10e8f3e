// What agents and the flight recorder can be told of. Until one subscribes, an event costs the test of a bit.
#pragma once

#include "runtime/base/Hook.h"
#include "runtime/model/Object.h"

#include <atomic>

namespace jaot {

/// Each comes on the thread that it concerns, which is running and holds none of the VM's locks. Its hooks may run Java
/// code, and leave any pending exception as it was.
enum class ToolEvent : uint8_t {
  ThreadStarted,
  ThreadEnding,
  /// These three come on the virtual thread's own stack. It is also mounted after it has started.
  VirtualThreadStarted,
  VirtualThreadMounted,
  VirtualThreadEnding,
  /// On the carrier's stack.
  VirtualThreadUnmounted,
  /// For `klass`.
  ClassLoaded,
  ClassLinked,
  EventClassInitializing,
  /// For the monitor of `object`. `start` is when the thread began to wait, and `number` a timeout in milliseconds.
  MonitorContended,
  MonitorEntered,
  MonitorWaiting,
  MonitorWaited,
  /// The same for LockSupport.park and Thread.sleep, with the timeout in nanoseconds.
  Parked,
  Slept,
  /// An exception is pending in the newest frame. This comes again as it passes through others.
  Thrown,
  /// The newest frame is about to handle the pending exception, at the offset `number`.
  Caught,
  /// The newest frame, which is interpreted, completes abruptly.
  FrameAbandoned,
  /// `object` was the first in a new buffer, or too large for one.
  Allocated,
  /// The shutdown hooks have run. It need not be asked for.
  VmEnding,
};

struct ToolEventDetails {
  Object* object = nullptr;
  Class* klass = nullptr;
  int64_t number = 0;
  /// By CLOCK_MONOTONIC, or 0 if nobody was interested then.
  int64_t start = 0;
  bool hasTimedOut = false;
};

using ToolHook = Hook<ToolEvent, const ToolEventDetails&>;

inline constinit std::atomic<uint32_t> wantedToolEvents = 0;

/// For good. The event's hooks must themselves test whether they have anything to do.
inline void wantToolEvent(ToolEvent event) { wantedToolEvents |= 1U << static_cast<unsigned>(event); }

inline bool isWanted(ToolEvent event) {
  return wantedToolEvents.load(std::memory_order_relaxed) >> static_cast<unsigned>(event) & 1;
}

/// The `start` for an event that is to come.
int64_t startTimeFor(ToolEvent event);

void runToolHooks(ToolEvent event, const ToolEventDetails& details);

[[gnu::always_inline]] inline void notifyTools(ToolEvent event, const ToolEventDetails& details) {
  if (isWanted(event)) [[unlikely]]
    runToolHooks(event, details);
}

/// It leaves nothing on the stack, and so suits the interpreter's handlers.
void notifyTools(ToolEvent event);

} // namespace jaot
