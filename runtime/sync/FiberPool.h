// Where fibers come from, and which of them keep their pages.
#pragma once

#include "runtime/java/Known.h"
#include "runtime/sync/Fibers.h"
#include "runtime/threads/ThreadRecord.h"

namespace jaot::fibers {

/// A fiber's locks are owned by a number above those of threads.
constexpr uint32_t kMostFibers = (UINT32_MAX >> status::kOwnerShift) - ThreadRecord::kMostThreads;
/// So many are made at once, which spreads the cost of a system call.
constexpr size_t kFibersPerSlab = 256;

inline constinit KnownClass chunkClass{"jdk/internal/vm/StackChunk"};
inline constinit KnownField<Array*> framesField{chunkClass, "vmFrames"};

/// A running fiber whose `other` describes its own empty stacks, or null if the process can have no more.
Fiber* acquire();
Fiber& withNumber(uint32_t number);
/// For one that is not a thread's.
Fiber& withLockId(uint32_t lockId);

/// False if the system has no room for its stack.
bool noteResumed(Fiber& fiber);
void noteParked(Fiber& fiber);
void noteEnded(Fiber& fiber);
/// Calls `visit` with a parked fiber's stack, wherever its frames are. The world is stopped.
void withIdleStack(Fiber& fiber, bool mayChange, FunctionRef<void(const StoppedStack&)> visit);
/// Puts packed frames back on the stack. Needs the fiber's lock. False if the system has no room for the stack.
bool unpack(Fiber& fiber);
/// Takes the pages from fibers that have not run lately, if too many have some. May be a safepoint.
void trimResident();
/// The same for all that are not running. False if that released none.
bool evictAllIdle();

} // namespace jaot::fibers
