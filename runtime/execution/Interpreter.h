#pragma once

#include "runtime/code/Entrypoints.h"
#include "runtime/frames/Frames.h"

namespace jaot {

/// Whether calls of the method go to the interpreter just now.
inline bool isInterpreted(const Method* method) { return method->loadEntry() == interpreterEntry(); }

/// Runs a method's bytecode.
Result<Slot> interpret(Method* method, const Slot* arguments);

/// Runs the rest of a method that compiled code began. `slots` holds the locals and then the operands.
/// `unsetLocals` has a bit for each local whose slot holds only garbage.
Result<Slot> resume(Method* method, unsigned bci, const Slot* slots, unsigned operandCount, uint64_t unsetLocals);

/// Follows a method handle's intrinsic to the method that it calls. A linkTo* leaves its last argument unused.
Result<Method*> intrinsicTarget(Method* intrinsic, const Slot* arguments);

/// multianewarray.
Result<Array*> allocateMultiArray(Class* arrayClass, std::span<const int32_t> lengths);
/// `new`, for an initialised class or not.
Result<Object*> instantiate(Class* klass);

} // namespace jaot
