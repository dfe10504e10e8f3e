#include "codegen/optimize/ShortLoops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace jaot::codegen {
namespace {

/// Below this LLVM's vectoriser allows no scalar loop for the remainder: its -vectorizer-min-trip-count.
constexpr unsigned kFewTurns = 16;

} // namespace

llvm::PreservedAnalyses ShortLoopsPass::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
    if (!loop->isInnermost() || llvm::getLoopEstimatedTripCount(loop).value_or(kFewTurns) >= kFewTurns) continue;
    llvm::addStringMetadataToLoop(loop, "llvm.loop.vectorize.width", 1);
    llvm::addStringMetadataToLoop(loop, "llvm.loop.interleave.count", 1);
  }
  return llvm::PreservedAnalyses::all();
}

} // namespace jaot::codegen
