#include "codegen/optimize/CountedLoop.h"

namespace jaot::codegen {

std::optional<CountedLoop> CountedLoop::of(const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::BasicBlock* block = loop.getLoopLatch();
  auto* latch = block && loop.isLoopExiting(block) ? llvm::dyn_cast<llvm::BranchInst>(block->getTerminator()) : nullptr;
  auto* test = latch ? llvm::dyn_cast<llvm::ICmpInst>(latch->getCondition()) : nullptr;
  if (!test || !test->getOperand(0)->getType()->isIntegerTy()) return std::nullopt;
  for (unsigned side : {0, 1}) {
    const auto* values = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(test->getOperand(side)));
    if (!values || values->getLoop() != &loop || !values->isAffine()) continue;
    llvm::CmpInst::Predicate relation = side == 0 ? test->getPredicate() : test->getSwappedPredicate();
    if (latch->getSuccessor(0) != loop.getHeader()) relation = llvm::CmpInst::getInversePredicate(relation);
    const llvm::SCEV* bound = evolution.getSCEV(test->getOperand(1 - side));
    return CountedLoop{latch, test, &test->getOperandUse(side), values, values->getOperand(1), bound, relation};
  }
  return std::nullopt;
}

} // namespace jaot::codegen
