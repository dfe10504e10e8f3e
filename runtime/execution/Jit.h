// The JIT as the rest of the VM sees it: each function here passes an event to the TieringPolicy and carries out its
// decision.
#pragma once

#include "runtime/code/CompiledCode.h"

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

/// Called at a back edge to `bci`, with an empty operand stack. Gives code that takes the frame's locals (Slot*)
/// and finishes the method, or null to go on interpreting. That code leaves a synchronized method's own lock alone.
/// May be a safepoint.
CompiledCode* noteLoopOverflow(Method* method, unsigned bci);

/// Called when a method that has a profile calls compiled code that has none, for the `count`th time at that site. The
/// callee may then be interpreted for a while.
void noteCallOfCompiled(Method* callee, uint32_t count);

/// Called when `code` leaves for the interpreter at a position in `method`, which may be inlined in it.
void noteExit(CompiledCode* code, Method* method, unsigned bci);

/// Whether this process has profiled the method for long enough that what has not happened in it is unlikely.
bool hasMatureProfile(const Method* method);

/// Whether compiled code has left for the interpreter there, so that a compiler should not speculate there again.
bool hasExitedAt(const Method* method, unsigned bci);

} // namespace jaot::jit
