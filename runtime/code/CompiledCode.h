// What the runtime knows about machine code: enough to walk and unwind its frames.
//
// Every compiled function keeps a frame pointer, pushes the callee-saved registers that it uses right after it,
// and holds its stack pointer still between calls.
#pragma once

#include "runtime/classes/Class.h"

namespace jaot {

/// A position in a method, perhaps inlined at another position.
struct InlineScope {
  MetaPtr<Method> method;
  uint16_t bci;
  /// An index into `scopes`, or kOutermost.
  uint16_t caller;
  static constexpr uint16_t kOutermost = 0xffff;
};

/// One call instruction. Offsets are from the start of the code.
struct ReturnSite {
  uint32_t returnOffset;
  /// Where an exception from the call lands, with the exception pending in the thread; 0 if it leaves the function.
  uint32_t landingOffset;
  uint32_t scope;
};

struct CompiledCode {
  uintptr_t start = 0;
  uint32_t size = 0;
  MetaPtr<Method> method;
  /// The loop header that on-stack replacement enters at, or -1 for a whole method.
  int32_t osrBci = -1;
  /// Which of r15, r14, r13, r12 and rbx (bits 0 to 4) the prologue pushes, in that order.
  uint8_t savedRegisters = 0;
  /// By rising offset.
  std::span<const ReturnSite> sites;
  std::span<const InlineScope> scopes;
};

inline bool isCompiledCode(uintptr_t address) { return address >= kCodeBase && address < kCodeEnd; }

struct CodePosition {
  CompiledCode* code;
  const ReturnSite* site;
};

/// The call that returns to this address. Takes no lock, and is never a safepoint.
CodePosition findReturnSite(uintptr_t returnAddress);

namespace codeSpace {

/// Maps the empty space. In a restored VM the saved code is mapped over its start afterwards.
void initialize();
/// All code so far, to be saved.
Bytes used();

} // namespace codeSpace
} // namespace jaot
