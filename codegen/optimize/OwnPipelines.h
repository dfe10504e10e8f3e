// The passes that jaot runs, in their order.
#pragma once

#include "codegen/ir/Llvm.h"

namespace jaot::codegen {

struct OwnPipelines {
  OwnPipelines();
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);

  /// For light code, and for hot code without and with loops.
  llvm::FunctionPassManager light, straight, loops;
  bool isHot = false;
};

} // namespace jaot::codegen
