// The passes are named by their classes, since parsing a pipeline's text would link all of LLVM's into the JIT.
#include "codegen/optimize/OwnPipelines.h"

#include "codegen/optimize/GuardLoops.h"
#include "codegen/optimize/HoistLoads.h"
#include "codegen/optimize/LocalLocks.h"
#include "codegen/optimize/ShortLoops.h"
#include "codegen/optimize/SinkAllocations.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/CorrelatedValuePropagation.h>
#include <llvm/Transforms/Scalar/DeadStoreElimination.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InductiveRangeCheckElimination.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopDeletion.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

namespace jaot::codegen {
namespace {

using namespace llvm;

template <class Manager, class... Passes> void add(Manager& manager, Passes... passes) {
  (manager.addPass(std::move(passes)), ...);
}

template <class... Passes> FunctionToLoopPassAdaptor forEachLoop(Passes... passes) {
  LoopPassManager manager;
  add(manager, std::move(passes)...);
  return createFunctionToLoopPassAdaptor(std::move(manager), /*UseMemorySSA=*/true);
}

EarlyCSEPass earlyCse() { return {/*UseMemorySSA=*/true}; }
LICMPass licm() { return {LICMOptions()}; }
SimpleLoopUnswitchPass unswitch() { return {/*NonTrivial=*/true}; }

void addStartOfHot(FunctionPassManager& manager) {
  add(manager, SROAPass(SROAOptions::ModifyCFG), earlyCse(), SimplifyCFGPass(), LocalLocksPass(), InstCombinePass(),
      JumpThreadingPass(), CorrelatedValuePropagationPass());
}

void addRedundancyElimination(FunctionPassManager& manager) {
  add(manager, GVNPass(), SinkAllocationsPass(), DSEPass(), InstCombinePass());
}

bool hasLoops(const Function& function) {
  SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

} // namespace

OwnPipelines::OwnPipelines() {
  add(light, earlyCse(), SinkAllocationsPass(), InstCombinePass(), SimplifyCFGPass());

  addStartOfHot(straight);
  addRedundancyElimination(straight);
  add(straight, SimplifyCFGPass());

  // loop-idiom is left out: it would turn stores of references into a memcpy, with no write barrier.
  addStartOfHot(loops);
  add(loops, SinkAllocationsPass(), forEachLoop(licm()), HoistLoadsPass(),
      forEachLoop(licm(), LoopRotatePass(), licm(), unswitch()), SimplifyCFGPass(), InstCombinePass());
  // irce splits a loop so that its main part needs no range checks, which is what lets it be vectorised.
  add(loops, GuardLoopsPass(), IRCEPass(), SimplifyCFGPass());
  addRedundancyElimination(loops);
  add(loops, forEachLoop(licm(), unswitch(), IndVarSimplifyPass(), LoopDeletionPass()), SimplifyCFGPass(),
      forEachLoop(licm()));
  add(loops, ShortLoopsPass(), LoopVectorizePass(), InstCombinePass(), SimplifyCFGPass(),
      LoopUnrollPass(LoopUnrollOptions(/*OptLevel=*/2)));
}

PreservedAnalyses OwnPipelines::run(Function& function, FunctionAnalysisManager& analyses) {
  return (!isHot ? light : hasLoops(function) ? loops : straight).run(function, analyses);
}

} // namespace jaot::codegen
