#pragma once

#include "codegen/ir/Llvm.h"

#include <llvm/IR/PassManager.h>

namespace jaot::codegen {

/// Moves loads of fields, lengths and classes that a loop does not change to before it. LLVM leaves those that follow a
/// check, for fear of a fault, and then cannot remove the range checks that depend on them.
struct HoistLoadsPass : llvm::PassInfoMixin<HoistLoadsPass> {
  static constexpr const char* kName = "hoist-java-loads";
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace jaot::codegen
