// Where fibers come from, and which of them keep their pages.
#pragma once

#include "runtime/java/Known.h"
#include "runtime/sync/Fibers.h"

namespace jaot::fibers {

inline constinit KnownClass chunkClass{"jdk/internal/vm/StackChunk"};
inline constinit KnownField<Array*> packedFrames{chunkClass, "vmFrames"};

/// A running fiber whose `other` describes its own empty stacks, or null if the process can have no more.
Fiber* acquire();
Fiber& withNumber(uint32_t number);
/// For one that is not a thread's.
Fiber& withLockId(uint32_t lockId);

/// False if the system has no room for its stack.
bool noteResumed(Fiber& fiber);
void noteParked(Fiber& fiber);
void noteEnded(Fiber& fiber);
/// Puts packed frames back on the stack. Needs the fiber's lock. False if the system has no room for the stack.
bool unpack(Fiber& fiber);
/// Takes the pages from fibers that have not run lately, if too many have some. May be a safepoint.
void trimResident();
/// The same for all that are not running. False if that released none.
bool evictAllIdle();

} // namespace jaot::fibers
