// What compiled code passes to `resumeInInterpreter`: an array of slots with, for each frame from the outermost,
//
//   a FrameHeader, the locals that it says are present, the operand stack, and the locked object if there is one.
//
// The methods and their positions are the call's own inline scopes.
#pragma once

#include <cstdint>

namespace jaot {

struct FrameHeader {
  /// Locals past these are always present.
  static constexpr unsigned kMaskedLocals = 47;

  /// Whether the frame is to release the lock of its synchronized method.
  uint64_t holdsLock : 1 = 0;
  uint64_t stackDepth : 16 = 0;
  /// A bit for each local. One that is absent is dead and holds no object, and starts as zero.
  uint64_t presentLocals : kMaskedLocals = 0;

  bool hasLocal(unsigned index) const { return index >= kMaskedLocals || (presentLocals >> index & 1); }
};

} // namespace jaot
