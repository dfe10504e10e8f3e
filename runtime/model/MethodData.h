#pragma once

#include "runtime/memory/Metadata.h"

namespace jaot {

class Profile;

/// All that running a method's body writes about it. It lies apart from the Method, densely, so that a restored VM
/// copies few saved pages. Threads update it without locks, and a lost count does no harm.
struct MethodData {
  /// Interpreted calls and back edges since the last overflow: see execution/Jit.h.
  uint32_t counter = 0;
  /// Baseline code subtracts its calls and back edges from this, and reports an overflow when it is negative.
  int32_t budget = 0;
  /// It is stored after a release fence, and its contents are read through it.
  MetaPtr<Profile> profile;
};

} // namespace jaot
