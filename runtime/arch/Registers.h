// The registers that calls use and keep, and where a frame saves them.
#pragma once

// It also defines RegisterMask, an unsigned type with a bit for each callee-saved register, or for each that a poll
// saves.
#include <RegistersImpl.h>

namespace jaot {

/// Those in which the C convention, which compiled code follows, passes arguments.
extern const unsigned kIntegerArgumentRegisters, kFloatingArgumentRegisters;
/// The general registers that a callee preserves, apart from the frame pointer.
extern const unsigned kCalleeSavedRegisters;
/// The further ones that a poll preserves, so that it costs a loop no register.
extern const unsigned kPollSavedRegisters;

/// What a frame pointer points to.
struct FrameLink {
  FrameLink* callerLink;
  uintptr_t returnAddress;
};

namespace processor {

/// A function saves the callee-saved registers that it uses in consecutive words below this, by falling address in the
/// order of their bits.
inline const uint64_t* endOfSavedRegisters(const void* framePointer, RegisterMask saved);
/// The stack pointer that the function's caller has after the call.
inline uintptr_t callerStackPointer(const void* framePointer, RegisterMask saved);
/// Where the poll's stub keeps its kPollSavedRegisters, in the order of their bits.
inline const uint64_t* pollRegistersOf(const void* exitFrame);

} // namespace processor

/// The values of all callee-saved registers, as a function that uses them all saves them.
struct CalleeSavedRegisters {
  uint64_t values[kCalleeSavedRegisters];

  uint64_t& operator[](unsigned bit) { return values[kCalleeSavedRegisters - 1 - bit]; }
  /// Changes a frame's values into its caller's.
  void restore(RegisterMask saved, const FrameLink* frame) {
    const uint64_t* word = processor::endOfSavedRegisters(frame, saved);
    for (unsigned bit = 0; bit < kCalleeSavedRegisters; ++bit)
      if (saved >> bit & 1) (*this)[bit] = *--word;
  }
};

} // namespace jaot
