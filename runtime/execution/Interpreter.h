#pragma once

#include "runtime/code/Debugging.h"
#include "runtime/code/Entrypoints.h"
#include "runtime/frames/Frames.h"
#include "runtime/frames/Stack.h"
#include "runtime/linking/Resolution.h"

namespace jaot {

/// Whether calls of the method go to the interpreter just now.
inline bool isInterpreted(const Method* method) { return method->loadEntry() == interpreterEntry(); }

/// Whether a call that the interpreter or the runtime makes is to be interpreted.
inline bool entersInterpreter(const Method* method) { return isInterpreted(method) || debugging::interpretsAll(); }

/// Runs a method's bytecode.
Result<Slot> interpret(Method* method, const Slot* arguments);

/// Runs the rest of the frames that compiled code began, which are given from the outermost. `state` is as in
/// FrameState.h, and is read before any safepoint.
Result<Slot> resume(std::span<const JavaFrame> positions, const Slot* state);

/// Follows a method handle's intrinsic to the method that it calls. A linkTo* leaves its last argument unused.
Result<Method*> intrinsicTarget(Method* intrinsic, const Slot* arguments);

/// Checks the receiver of a call, selects its method, and adds both to the caller's profile.
Result<Method*> selectCallee(const CallTarget& target, Object* receiver, JavaFrame caller);

/// Whether one entry of an exception table catches the pending exception, or why not.
enum class HandlerMatch : uint8_t { OutOfRange, OtherType, UnresolvableType, Catches };
/// May replace the pending exception.
HandlerMatch matchHandler(JavaFrame frame, ExceptionHandler handler);

/// multianewarray.
Result<Array*> allocateMultiArray(Class* arrayClass, std::span<const int32_t> lengths);
/// `new`, for an initialised class or not.
Result<Object*> instantiate(Class* klass);

} // namespace jaot
