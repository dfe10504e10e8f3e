// When to compile. The interpreter reports what is hot, and this decides what to do about it.
#pragma once

#include "runtime/code/CompiledCode.h"

namespace jaot::jit {

/// The interpreter adds kCallHeat to a method's `heat` at each call and 1 at each back edge, and reports here
/// when it has reached the threshold.
constexpr uint32_t kCallHeat = 4;
inline constinit uint32_t heatThreshold = UINT32_MAX;

/// Sets the threshold from `vmOptions`. Called once, when the class library is up.
void initialize();

/// Called before an interpreted call, which goes to compiled code instead if the method has some afterwards.
/// May be a safepoint.
void methodIsHot(Method* method);

/// Called when a method that has a profile calls compiled code that has none, for the `count`th time at that place. The
/// callee may then be interpreted for a while.
void noteCallOfCompiled(Method* callee, uint32_t count);

/// Called at a back edge to `bci`, with an empty operand stack. Gives code that takes the frame's locals (Slot*)
/// and finishes the method, or null to go on interpreting. That code leaves a synchronized method's own lock alone.
/// May be a safepoint.
CompiledCode* loopIsHot(Method* method, unsigned bci);

/// Called when `code` leaves for the interpreter at a position in `method`, which may be inlined in it.
void countExit(CompiledCode* code, Method* method, unsigned bci);

/// Whether this process has interpreted the method enough for what has not happened in it to be unlikely.
bool wasInterpreted(const Method* method);

/// Whether compiled code has left for the interpreter there, so that a compiler should not speculate there again.
bool hasExitedAt(const Method* method, unsigned bci);

/// For unloading, which has stopped the world.
void forget(FunctionRef<bool(const void*)> isDead);

} // namespace jaot::jit
