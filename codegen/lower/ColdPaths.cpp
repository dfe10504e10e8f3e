// Keeps exits and throws out of the way of the code that runs. A branch has the weights of its own method's profile,
// which all callers share. Here it may lead only to an exit, and LLVM would still believe the weights.
#include "codegen/lower/Lowering.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace jaot::codegen {

void markColdPaths(Unit& unit) {
  auto isColdCall = [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && (call->doesNotReturn() || isCallOf(*call, Entrypoint::resumeInInterpreter));
  };
  BlockSet cold;
  auto isCold = [&](const llvm::BasicBlock* block) { return cold.contains(block); };
  for (llvm::BasicBlock* block : llvm::post_order(unit.function)) {
    if (llvm::any_of(*block, isColdCall) || (!llvm::succ_empty(block) && llvm::all_of(successors(block), isCold))) {
      cold.insert(block);
      continue;
    }
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    if (!branch || llvm::none_of(successors(block), isCold)) continue;
    llvm::MDBuilder weights(unit.context);
    branch->setMetadata(llvm::LLVMContext::MD_prof, isCold(branch->getSuccessor(0))
                                                        ? weights.createUnlikelyBranchWeights()
                                                        : weights.createLikelyBranchWeights());
  }
}

} // namespace jaot::codegen
