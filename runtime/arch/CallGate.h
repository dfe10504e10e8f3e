// The instructions of code/DirectCalls.h. Each function is given an address in the code space, and a view to write it
// in.
#pragma once

#include <cstddef>
#include <cstdint>

namespace jaot::processor {

/// It keeps the code after it aligned.
constexpr size_t kGateBytes = 16;

/// A gate falls through to the code after it or, if its flag is set, jumps through the entry of the call's Method.
void writeGate(char* writable, uintptr_t gate, const bool* flag, size_t entryOffset);

/// If this operand belongs to a call through a word at a fixed address, gives that address; otherwise 0.
uintptr_t wordCalledThrough(uintptr_t operand);
/// These two change such a call and change it back. It keeps its return address.
void callGateDirectly(char* writable, uintptr_t operand, uintptr_t gate);
void callThroughWord(char* writable, uintptr_t operand, uintptr_t word);

} // namespace jaot::processor
