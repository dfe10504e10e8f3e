#pragma once

#include "runtime/code/Entrypoints.h"
#include "runtime/frames/Frames.h"
#include "runtime/frames/Stack.h"

namespace jaot {

/// Whether calls of the method go to the interpreter just now.
inline bool isInterpreted(const Method* method) { return method->loadEntry() == interpreterEntry(); }

/// Runs a method's bytecode.
Result<Slot> interpret(Method* method, const Slot* arguments);

/// Runs the rest of the frames that compiled code began, which are given from the outermost. `state` is as in
/// FrameState.h, and is read before any safepoint.
Result<Slot> resume(std::span<const JavaFrame> positions, const Slot* state);

/// Follows a method handle's intrinsic to the method that it calls. A linkTo* leaves its last argument unused.
Result<Method*> intrinsicTarget(Method* intrinsic, const Slot* arguments);

/// multianewarray.
Result<Array*> allocateMultiArray(Class* arrayClass, std::span<const int32_t> lengths);
/// `new`, for an initialised class or not.
Result<Object*> instantiate(Class* klass);

} // namespace jaot
