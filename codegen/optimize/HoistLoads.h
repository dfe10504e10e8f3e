#pragma once

#include "codegen/ir/Llvm.h"

#include <llvm/IR/PassManager.h>

namespace jaot::codegen {

/// Hoists loop-invariant loads of fields, lengths and classes. LLVM does not hoist a load that follows a check, since
/// it might fault, and then cannot remove the range checks that depend on it.
struct HoistLoadsPass : llvm::PassInfoMixin<HoistLoadsPass> {
  static constexpr const char* kName = "hoist-java-loads";
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace jaot::codegen
