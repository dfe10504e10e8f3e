// Leaves a loop as it is if its profile says that it turns only a few times. LLVM would vectorise it with masks, which
// takes far more code and time than the loop does.
#pragma once

#include <llvm/IR/PassManager.h>

namespace jaot::codegen {

struct ShortLoopsPass : llvm::PassInfoMixin<ShortLoopsPass> {
  static constexpr const char* kName = "spare-short-loops";
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace jaot::codegen
