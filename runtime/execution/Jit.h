// The JIT as the rest of the VM sees it: each function here passes an event to the TieringPolicy and carries out its
// decision.
#pragma once

#include "runtime/code/CompiledCode.h"
#include "runtime/model/MetadataOwner.h"

#include <atomic>

namespace jaot::jit {

/// The interpreter adds kCallWeight to a method's counter at each call and 1 at each back edge. These are the counts
/// from which it reports an overflow.
inline constinit uint32_t callLimit = UINT32_MAX, backEdgeLimit = UINT32_MAX;

/// Takes the settings from `vmOptions`. Called once, when the class library is up. Until then nothing is compiled.
void initialize();

/// Shows every interpreted call to `watcher`, in a VM that compiles nothing. The counters then only grow.
void watchCalls(void (*watcher)(Method* method, const Slot* arguments));

/// Called before an interpreted call, which goes to compiled code instead if the method has some afterwards.
/// May be a safepoint.
void noteCallOverflow(Method* method, const Slot* arguments);

/// Called at an interpreted back edge to `bci`, with an empty operand stack. Null to go on interpreting. May be a
/// safepoint.
LoopFunction noteLoopOverflow(Method* method, int32_t bci);

/// Called when baseline code has spent its method's budget, at a loop that can move or else with kWholeMethod. Null to
/// go on in that code. Never a safepoint.
LoopFunction noteBudgetSpent(CompiledCode* code, int32_t bci);

/// Called when `code` leaves for the interpreter at a position in `method`, which may be inlined in it.
void noteExit(CompiledCode* code, Method* method, unsigned bci);

/// Does nothing unless the settings have `compilesInTurn`. Then it waits for all requests, and is a safepoint.
void catchUp();

/// While one exists LLVM compiles nothing, so a method's body can be changed. It waits for the compiles under way.
struct Pause {
  Pause();
  ~Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
};
/// Lets methods start afresh, as if they had never run or failed to compile. Never a safepoint.
void forget(DeathTest isForgotten);

/// The time spent in both compilers.
inline constinit std::atomic<int64_t> compilingNanos = 0;

/// Whether this process has profiled the method for long enough that what has not happened in it is unlikely.
bool hasMatureProfile(const Method* method);

/// Whether compiled code has left for the interpreter there, so that a compiler should not speculate there again.
bool hasExitedAt(const Method* method, unsigned bci);

} // namespace jaot::jit
