#pragma once

#include "codegen/ir/Llvm.h"

namespace jaot::codegen {

/// Scalar replacement of the new objects that escape at most to the interpreter. Their fields become SSA values, and
/// each exit that needs such an object makes it there, with the fields and the lock that it would have had.
struct SinkAllocationsPass : llvm::PassInfoMixin<SinkAllocationsPass> {
  static constexpr const char* kName = "sink-java-allocations";
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace jaot::codegen
