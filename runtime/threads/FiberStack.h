// What a thread, and a walk of its frames, must know of a continuation's stack. The rest is in sync/Fibers.h.
#pragma once

#include "runtime/threads/Thread.h"

namespace jaot {

/// The part of a Thread that belongs to the stack that it runs on, kept while it runs on another.
struct SuspendedStack {
  void* pointer = nullptr;
  const void* base = nullptr;
  uintptr_t limit = 0;
  FrameRecord* topFrame = nullptr;
  Slot *interpreterBase = nullptr, *interpreterEnd = nullptr;
  FiberStack* fiber = nullptr;
  uint32_t lockId = 0;
  Pins pins;
};

struct FiberStack {
  /// While the fiber runs, the stack that it was entered from; otherwise its own.
  SuspendedStack other;
  /// The collector keeps these in place. `chunk` is null until the first yield, and `virtualThread` is null for a plain
  /// continuation.
  struct {
    Object *continuation, *chunk, *virtualThread;
  } pinned = {};
};

} // namespace jaot
