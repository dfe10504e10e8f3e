// The stacks that continuations run on.
//
// Frames hold pointers into their own stack, so each continuation keeps its addresses for life. Only those that ran
// recently are resident, which is to say keep their pages: the frames of the others are packed into Java arrays, and so
// count against -Xmx.
#pragma once

#include "runtime/base/Mutex.h"
#include "runtime/frames/StackRoots.h"
#include "runtime/model/MetadataOwner.h"
#include "runtime/sync/Waiter.h"
#include "runtime/threads/FiberStack.h"

#include <forward_list>

namespace jaot {

struct Fiber : FiberStack {
  enum class State : uint8_t { Spare, Running, Parked, Packed };

  /// The fiber that a thread is running, or null.
  static Fiber* of(const Thread& thread) { return static_cast<Fiber*>(thread.fiber); }

  /// For Object.wait, and for entering a monitor, which a waiting thread must also do.
  Waiter waiter, entrant;

  /// The native stack grows down from here and the interpreter's up, so a parked fiber's frames are one range.
  char* origin = nullptr;
  Slot* framesEnd = nullptr;
  uint32_t number = 0;

  /// Guards what follows, and the frames of a fiber that is not running.
  Mutex lock{"fiber"};
  State state = State::Spare;
  bool isMapped = false, isResident = false, hasRun = false, isRecent = false;
  /// Whether its present continuation has had its frames unpacked.
  bool wasUnpacked = false;
  /// How many more young collections must scan it, before all that it points to is old.
  uint8_t youngScans = 0;
  /// Counts its yields, which tells whether it has run between two looks.
  uint32_t parks = 0;
  /// While it is settled: the owners of its frames' methods and code.
  std::forward_list<OwnerHold> owners;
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

/// From now on each stack has a guard below it. Call it before native code, which never tests the limit, may run on
/// one.
void guardStacks();

/// Gives the newest frame of a continuation that has yielded, or null. `read` must not reach a safepoint.
void withFrames(Object* continuation, FunctionRef<void(FrameRecord*)> read);

// These two give stacks with the `lockId` of each, newest first. The world is stopped.

/// Those of the virtual thread that a thread carries or, if `isOfCarrier`, of the platform thread itself.
void forEachStackOf(Thread& thread, bool isOfCarrier, FunctionRef<void(const StoppedStack&, uint32_t)> visit);
/// That of a continuation, if it has yielded.
void withParkedStack(Object* continuation, FunctionRef<void(const StoppedStack&, uint32_t)> visit);

} // namespace fibers
} // namespace jaot
