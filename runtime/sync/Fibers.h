// The stacks that continuations run on.
//
// Frames hold pointers into their own stack, so each continuation keeps its addresses for life. Only those that ran
// lately keep their pages too: the frames of the others are packed into Java arrays, and so count against -Xmx.
#pragma once

#include "runtime/frames/StackRoots.h"
#include "runtime/sync/Waiter.h"

#include <mutex>

namespace jaot {

struct Fiber {
  /// The part of a Thread that belongs to the stack that it runs on.
  struct Stack {
    void* pointer = nullptr;
    const void* base = nullptr;
    uintptr_t limit = 0;
    FrameRecord* topFrame = nullptr;
    Slot *interpreterBase = nullptr, *interpreterEnd = nullptr;
    Fiber* fiber = nullptr;
    uint32_t lockId = 0;
    Pins pins;
  };
  enum class State : uint8_t { Spare, Running, Parked, Packed };

  /// While the fiber runs, the stack that it was entered from; otherwise its own.
  Stack other;
  /// These stay in place. The chunk is null until the first yield, and the thread unless it is a virtual thread's.
  struct {
    Object *continuation, *chunk, *virtualThread;
  } pinned = {};
  /// For Object.wait, and for entering a monitor, which a waiting thread must also do.
  Waiter waiter, entrant;

  /// The native stack grows down from here and the interpreter's up, so a parked fiber's frames are one range.
  char* origin = nullptr;
  Slot* framesEnd = nullptr;
  uint32_t number = 0;

  /// Guards what follows, and the frames of a fiber that is not running. It is never held at a safepoint.
  std::mutex lock;
  State state = State::Spare;
  bool isMapped = false, isResident = false, hasRun = false, isRecent = false;
  /// How many more young collections must scan it, before all that it points to is old.
  uint8_t youngScans = 0;
  uint32_t parks = 0;
};

namespace fibers {

/// Runs a jdk.internal.vm.Continuation, from its start or from its last yield, until it yields or ends.
Result<> enter(Object* continuation, bool isVirtualThread);

/// The values are those of Continuation.pinnedReason.
enum class Pinning : int32_t { None = 0, CriticalSection = 2, Native = 3, Monitor = 4 };
/// Why the current continuation cannot yield.
Pinning pinningOf(const Thread& thread);
/// Allocates what `yield` needs, so that it cannot fail.
Result<> prepareToYield();
/// Returns once the continuation is entered again, perhaps by another thread.
void yield();

/// From now on each stack has a guard below it. Call it before code that never tests the limit may run on one.
void guardStacks();

/// Gives the newest frame of a continuation that has yielded, or null. `read` must not reach a safepoint.
void withFrames(Object* continuation, FunctionRef<void(FrameRecord*)> read);

/// With the world stopped: visits all that may refer to objects on the stacks that no thread is running on.
/// Unless `isFull`, only those that may refer to young ones.
void forEachIdleStack(bool isFull, FunctionRef<void(const StoppedStack&)> visit);
/// Called once for each collection, after that.
void age();

} // namespace fibers
} // namespace jaot
