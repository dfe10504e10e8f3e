// Crossing between compiled code and C++ on x86-64.
#pragma once

#include "runtime/model/Class.h"

namespace jaot {

/// Calls a method's compiled code. It reads the arguments before any safepoint.
Result<Slot> callCompiled(Method* method, const Slot* arguments);

/// Calls a function whose frames inherit no reference from earlier calls, and first stores where those frames start.
Result<Slot> callOnCleanStack(Method* method, const Slot* arguments, Result<Slot> (*function)(Method*, const Slot*),
                              const void** stackPointer);

/// What a runtime function gives back to the stub, which unwinds compiled frames if it threw.
struct ExitResult {
  uint64_t value;
  uint64_t threw;
};

/// Writes the machine code of entrypoints, kEntrypointStubSize bytes each. A leaf is a plain jump.
void writeLeafStub(uint8_t* at, const void* function);
/// The others record an ExitFrame around a function that returns an ExitResult.
void writeExitStub(uint8_t* at, const void* function);
void writePollStub(uint8_t* at);
void writeInterpreterStub(uint8_t* at);
void writeNativeCallStub(uint8_t* at);

} // namespace jaot
