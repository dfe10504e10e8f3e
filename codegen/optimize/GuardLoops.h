#pragma once

#include "codegen/ir/Llvm.h"

namespace jaot::codegen {

/// Runs just before irce, which assumes that a loop's counter never overflows. In Java one wraps around, and irce's
/// main loop would go on with a negative index and no range check. So irce gets a loop only if that cannot happen, or
/// behind a test of its bound; otherwise a copy runs that irce leaves alone.
struct GuardLoopsPass : llvm::PassInfoMixin<GuardLoopsPass> {
  static constexpr const char* kName = "guard-java-loops";
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace jaot::codegen
