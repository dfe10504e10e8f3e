// Crossing between compiled code and C++.
#pragma once

#include "runtime/arch/Registers.h"
#include "runtime/model/Class.h"

namespace jaot {

/// A Java value as a register holds it, and the reverse.
inline uint64_t toRegister(Slot value, BasicType type) {
  return type == BasicType::Int ? static_cast<uint64_t>(int64_t{value.as<int32_t>()}) : value.bits;
}
inline Slot fromRegister(uint64_t bits, BasicType type) {
  return {slotCount(type) == 2 ? bits : static_cast<uint32_t>(bits)};
}

/// Calls a method's compiled code. It reads the arguments before any safepoint.
Result<Slot> callCompiled(Method* method, const Slot* arguments);

/// What a runtime function gives back to the stub, which unwinds compiled frames if it threw.
struct ExitResult {
  uint64_t value;
  uint64_t threw;
};

/// A call's arguments, where the C convention has them.
struct MachineArguments {
  uint64_t integers[kIntegerArgumentRegisters];
  uint64_t floats[kFloatingArgumentRegisters];
  uint64_t* stack;
  uint64_t stackCount;
};

/// What the interpreter's stub calls, with the arguments that compiled code passed.
ExitResult invokeFromCompiled(Method* method, MachineArguments* machine);

// Each processor supplies the rest.

/// Calls `method->entry`. Gives the integer result, and leaves the floating-point one in `floats[0]`.
uint64_t enterCompiled(MachineArguments* arguments, Method* method);

/// Calls a function after zeroing the registers and the stack that it would inherit, so that its frames hold no stale
/// reference. It first stores where those frames start.
Result<Slot> callOnCleanStack(Method* method, const Slot* arguments, Result<Slot> (*function)(Method*, const Slot*),
                              const void** stackPointer);

/// Writes the machine code of entrypoints, kEntrypointStubSize bytes each. A leaf is a plain jump.
void writeLeafStub(uint8_t* at, const void* function);
/// The others record an ExitFrame around a function that returns an ExitResult.
void writeExitStub(uint8_t* at, const void* function);
void writePollStub(uint8_t* at);
void writeInterpreterStub(uint8_t* at);
void writeNativeCallStub(uint8_t* at);

} // namespace jaot
