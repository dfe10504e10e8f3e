// How often each part of a method runs for one call of it: as a profile has it, or else as its shape suggests.
#pragma once

#include "frontend/bytecode/Instruction.h"

namespace jaot {
struct Method;
}

namespace jaot::codegen {

struct Runs {
  /// Nearer to 1 than the truth, so that no one branch or loop settles a method's rank.
  float perCall;
  /// Whether most programs never get here, as on the way to a throw.
  bool isRare;
};

/// Visits the reachable instructions of a verified method.
void forEachInstructionWithRuns(const Method* method, FunctionRef<void(const Instruction&, Runs)> visit);

} // namespace jaot::codegen
