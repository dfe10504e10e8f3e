// Crossing between compiled code and C++ on x86-64.
#pragma once

#include "runtime/classes/Class.h"

namespace jaot {

/// Calls a method's compiled code. An exception is left pending.
Slot callCompiled(Method* method, const Slot* arguments);

/// What a runtime function gives back to the stub, which unwinds compiled frames if it threw.
struct ExitResult {
  uint64_t value;
  uint64_t threw;
};

/// Writes the machine code of entrypoints, kEntrypointStubSize bytes each. A leaf is a plain jump.
void writeLeafStub(uint8_t* at, const void* function);
/// The others record an ExitFrame around a function that returns an ExitResult.
void writeExitStub(uint8_t* at, const void* function);
void writeInterpreterStub(uint8_t* at);
void writeNativeCallStub(uint8_t* at);

} // namespace jaot
