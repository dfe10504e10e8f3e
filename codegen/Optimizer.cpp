#include "codegen/Optimizer.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Passes/PassBuilder.h>

namespace jaot::codegen {
namespace {

constexpr const char* kLightPipeline = "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

constexpr const char* kStraightPipeline = "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,"
                                          "jump-threading,correlated-propagation,gvn,dse,"
                                          "instcombine<no-verify-fixpoint>,simplifycfg";

// irce splits a loop so that its main part needs no range checks, which is what lets it be vectorised. loop-idiom is
// left out: it would turn stores of references into a memcpy, with no write barrier.
constexpr const char* kLoopPipeline =
    "sroa,early-cse<memssa>,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,correlated-propagation,"
    "loop-mssa(licm,loop-rotate,licm,simple-loop-unswitch<nontrivial>),simplifycfg,instcombine<no-verify-fixpoint>,"
    "irce,simplifycfg,gvn,dse,instcombine<no-verify-fixpoint>,"
    "loop-mssa(licm,simple-loop-unswitch<nontrivial>,indvars,loop-deletion),simplifycfg,loop-mssa(licm),"
    "loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,loop-unroll<O2>";

constexpr unsigned kFewIterations = 1 << 16;

/// A loop that steps through memory on every iteration ends with its array.
bool stepsThroughMemory(const llvm::Loop& loop, llvm::ScalarEvolution& evolution, llvm::DominatorTree& dominators) {
  llvm::BasicBlock* latch = loop.getLoopLatch();
  if (!latch) return false;
  for (llvm::BasicBlock* block : loop.blocks()) {
    if (!dominators.dominates(block, latch)) continue;
    for (llvm::Instruction& instruction : *block) {
      llvm::Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
      auto* steps = pointer ? llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(pointer)) : nullptr;
      if (steps && steps->getLoop() == &loop && evolution.isKnownNonZero(steps->getStepRecurrence(evolution)))
        return true;
    }
  }
  return false;
}

} // namespace

struct Optimizer::Passes {
  llvm::LoopAnalysisManager loopAnalyses;
  llvm::FunctionAnalysisManager functionAnalyses;
  llvm::CGSCCAnalysisManager callGraphAnalyses;
  llvm::ModuleAnalysisManager moduleAnalyses;
  llvm::FunctionPassManager light, straight, loops;
};

Optimizer::Optimizer(llvm::TargetMachine& machine) : passes_(std::make_unique<Passes>()) {
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(passes_->moduleAnalyses);
  builder.registerFunctionAnalyses(passes_->functionAnalyses);
  builder.registerLoopAnalyses(passes_->loopAnalyses);
  builder.crossRegisterProxies(passes_->loopAnalyses, passes_->functionAnalyses, passes_->callGraphAnalyses,
                               passes_->moduleAnalyses);
  llvm::cantFail(builder.parsePassPipeline(passes_->light, kLightPipeline));
  llvm::cantFail(builder.parsePassPipeline(passes_->straight, kStraightPipeline));
  llvm::cantFail(builder.parsePassPipeline(passes_->loops, kLoopPipeline));
}

Optimizer::~Optimizer() = default;

BlockSet Optimizer::optimize(llvm::Function& function, bool isHot) {
  llvm::FunctionAnalysisManager& analyses = passes_->functionAnalyses;
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  BlockSet briefLoops;
  (!isHot ? passes_->light : backEdges.empty() ? passes_->straight : passes_->loops).run(function, analyses);
  if (isHot && !backEdges.empty()) {
    auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
    auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
    for (llvm::Loop* loop : analyses.getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder()) {
      if (!loop->isInnermost()) continue;
      unsigned iterations = evolution.getSmallConstantMaxTripCount(loop);
      if ((iterations != 0 && iterations <= kFewIterations) || stepsThroughMemory(*loop, evolution, dominators))
        briefLoops.insert(loop->getHeader());
    }
  }
  passes_->loopAnalyses.clear();
  analyses.clear();
  return briefLoops;
}

} // namespace jaot::codegen
