#pragma once

#include "runtime/code/Tier.h"

namespace jaot {

struct Method;

/// In place of the loop header of on-stack replacement.
constexpr int32_t kWholeMethod = -1;

struct CompileRequest {
  Method* method = nullptr;
  /// The loop header to enter at, or kWholeMethod.
  int32_t osrBci = kWholeMethod;
  Tier tier = Tier::Hot;
  /// The code will be saved, and run by other processes on other processors.
  bool aheadOfTime = false;
  /// Whether paths that have not run yet may be left to the interpreter. Even so, not where `jit::hasExitedAt`.
  bool speculate = false;
  /// Whether the code may depend, without a guard, on facts whose change would get it withdrawn.
  bool mayAssume = true;
  /// Whether a local keeps its object alive until it is overwritten, as in the interpreter. It is for code that takes
  /// the interpreter's place in a method's first runs, where programs count on that.
  bool holdsLocals = false;
  /// Name values and blocks after locals and offsets, give every instruction its position, and keep remarks.
  bool isInspected = false;
};

} // namespace jaot
