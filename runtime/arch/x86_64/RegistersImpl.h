// A prologue pushes rbp below the return address, and then the callee-saved registers that the function uses.
#pragma once

#include <cstdint>

namespace jaot {

using RegisterMask = uint8_t;

/// rdi, rsi, rdx, rcx, r8 and r9; xmm0 to xmm7. The Method of a Java call is in r10.
inline constexpr unsigned kIntegerArgumentRegisters = 6, kFloatingArgumentRegisters = 8;
/// From bit 0: r15, r14, r13, r12 and rbx.
inline constexpr unsigned kCalleeSavedRegisters = 5;
/// From bit 0: rax, rcx, rdx, rsi, rdi and r8 to r10.
inline constexpr unsigned kPollSavedRegisters = 8;

namespace processor {

inline const uint64_t* endOfSavedRegisters(const void* framePointer, RegisterMask /*saved*/) {
  return static_cast<const uint64_t*>(framePointer);
}

inline uintptr_t callerStackPointer(const void* framePointer, RegisterMask /*saved*/) {
  return reinterpret_cast<uintptr_t>(framePointer) + 2 * sizeof(uint64_t);
}

/// A word of padding lies between.
inline const uint64_t* pollRegistersOf(const void* exitFrame) {
  return static_cast<const uint64_t*>(exitFrame) - 1 - kPollSavedRegisters;
}

} // namespace processor
} // namespace jaot
