#include "codegen/optimize/GuardLoops.h"

#include "codegen/optimize/CountedLoop.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace jaot::codegen {
namespace {

/// irce skips a loop whose latch has the mark that it gives its own copies.
void hideFromIrce(llvm::Instruction& latch) {
  latch.setMetadata("loop_constrainer.loop.clone", llvm::MDNode::get(latch.getContext(), {}));
}

class LoopGuard {
public:
  LoopGuard(llvm::Loop& loop, const CountedLoop& counted, llvm::LoopInfo& loops, llvm::DominatorTree& dominators,
            llvm::ScalarEvolution& evolution)
      : loop_(loop), counted_(counted), step_(*counted.constantStep()), loops_(loops), dominators_(dominators),
        evolution_(evolution), expander_(evolution, "guard") {}

  void run() {
    // LLVM counts a latch's iterations only if it can prove that the counter does not wrap.
    bool mayWrap = llvm::isa<llvm::SCEVCouldNotCompute>(evolution_.getExitCount(&loop_, loop_.getLoopLatch()));
    if (!mayWrap && testsIncrement()) return;
    if (!loop_.isLoopSimplifyForm() || !hasRangeCheck() || !canExpand(counted_.values->getStart()) ||
        (mayWrap && !canGuard()))
      return hideFromIrce(*counted_.latch);
    if (mayWrap) addCopyForWrapping(expandSafety());
    if (!testsIncrement()) testOwnCounter();
    evolution_.forgetTopmostLoop(&loop_);
  }

private:
  llvm::Instruction* beforeLoop() const { return loop_.getLoopPreheader()->getTerminator(); }
  bool canExpand(const llvm::SCEV* value) const {
    return evolution_.isLoopInvariant(value, &loop_) && expander_.isSafeToExpandAt(value, beforeLoop());
  }
  llvm::Value* expand(const llvm::SCEV* value) { return expander_.expandCodeFor(value, nullptr, beforeLoop()); }

  bool hasRangeCheck() const {
    return llvm::any_of(loop_.blocks(), [&](llvm::BasicBlock* block) {
      return llvm::any_of(*block, [&](llvm::Instruction& instruction) {
        if (!llvm::isa<llvm::ICmpInst>(instruction) || &instruction == counted_.test) return false;
        return llvm::any_of(instruction.operand_values(), [&](llvm::Value* operand) {
          return operand->getType()->isIntegerTy() &&
                 evolution_.hasComputableLoopEvolution(evolution_.getSCEV(operand), &loop_);
        });
      });
    });
  }

  /// irce marks what the latch tests as `nsw`. That may be wrong of `i + 3`, though the sum itself never wraps.
  bool testsIncrement() const {
    llvm::Value* counter = *counted_.counter;
    return !llvm::isa<llvm::OverflowingBinaryOperator>(counter) ||
           llvm::any_of(loop_.getHeader()->phis(), [&](llvm::PHINode& phi) {
             return phi.getIncomingValueForBlock(loop_.getLoopLatch()) == counter &&
                    llvm::is_contained(llvm::cast<llvm::User>(counter)->operand_values(), &phi);
           });
  }

  void testOwnCounter() {
    llvm::Value* start = expand(evolution_.getMinusSCEV(counted_.values->getStart(), counted_.step));
    llvm::IRBuilder<> builder(loop_.getHeader(), loop_.getHeader()->begin());
    llvm::PHINode* counter = builder.CreatePHI(start->getType(), 2, "counter");
    builder.SetInsertPoint(counted_.latch);
    llvm::Value* next = builder.CreateAdd(counter, builder.getInt(step_));
    counter->addIncoming(start, loop_.getLoopPreheader());
    counter->addIncoming(next, loop_.getLoopLatch());
    llvm::Instruction* test = builder.Insert(counted_.test->clone());
    test->setOperand(counted_.counter->getOperandNo(), next);
    counted_.latch->setCondition(test);
  }

  bool canGuard() const {
    bool nearsBound =
        step_.isNegative() ? llvm::ICmpInst::isGT(counted_.relation) : llvm::ICmpInst::isLT(counted_.relation);
    return nearsBound && loop_.isInnermost() && canExpand(counted_.bound);
  }

  /// Emits a test that a step from the last value before the bound does not wrap. irce itself proves that the counter
  /// starts no later than that value.
  llvm::Value* expandSafety() {
    unsigned bits = step_.getBitWidth();
    bool isSigned = llvm::ICmpInst::isSigned(counted_.relation);
    llvm::APInt lowest = isSigned ? llvm::APInt::getSignedMinValue(bits) : llvm::APInt::getMinValue(bits);
    llvm::APInt end = step_.isNegative() ? lowest - 1 : lowest;
    llvm::Value* bound = expand(counted_.bound);
    llvm::IRBuilder<> builder(beforeLoop());
    return builder.CreateFreeze(
        builder.CreateICmp(llvm::CmpInst::getNonStrictPredicate(counted_.relation), bound, builder.getInt(end - step_)),
        "cannotWrap");
  }

  void addCopyForWrapping(llvm::Value* isSafe) {
    llvm::formLCSSA(loop_, dominators_, &loops_, &evolution_);
    llvm::BasicBlock* fork = loop_.getLoopPreheader();
    llvm::BasicBlock* preheader = llvm::SplitBlock(fork, fork->getTerminator(), &dominators_, &loops_);
    llvm::ValueToValueMapTy copies;
    llvm::SmallVector<llvm::BasicBlock*> blocks, exits;
    loop_.getUniqueExitBlocks(exits);
    llvm::Loop* copy =
        llvm::cloneLoopWithPreheader(preheader, fork, &loop_, copies, ".wrapping", &loops_, &dominators_, blocks);
    llvm::remapInstructionsInBlocks(blocks, copies);
    for (llvm::BasicBlock* exit : exits) {
      for (llvm::PHINode& phi : exit->phis()) {
        for (unsigned i = 0, count = phi.getNumIncomingValues(); i < count; ++i) {
          llvm::Value* value = copies.lookup(phi.getIncomingValue(i));
          phi.addIncoming(value ? value : phi.getIncomingValue(i),
                          llvm::cast<llvm::BasicBlock>(copies[phi.getIncomingBlock(i)]));
        }
        evolution_.forgetLcssaPhiWithNewPredecessor(&loop_, &phi);
      }
    }
    fork->getTerminator()->eraseFromParent();
    llvm::IRBuilder<>(fork).CreateCondBr(isSafe, preheader, llvm::cast<llvm::BasicBlock>(copies[preheader]),
                                         llvm::MDBuilder(fork->getContext()).createLikelyBranchWeights());
    hideFromIrce(*copy->getLoopLatch()->getTerminator());
    llvm::addStringMetadataToLoop(copy, "llvm.loop.disable_nonforced", 1);
    dominators_.recalculate(*fork->getParent());
    evolution_.forgetBlockAndLoopDispositions();
  }

  llvm::Loop& loop_;
  const CountedLoop& counted_;
  const llvm::APInt& step_;
  llvm::LoopInfo& loops_;
  llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  llvm::SCEVExpander expander_;
};

} // namespace

llvm::PreservedAnalyses GuardLoopsPass::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  auto& loops = analyses.getResult<llvm::LoopAnalysis>(function);
  auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
  auto& evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
  // irce simplifies loops first. Doing so here keeps it from finding a latch that this pass has not seen.
  for (llvm::Loop* loop : llvm::to_vector(loops))
    llvm::simplifyLoop(loop, &dominators, &loops, &evolution, nullptr, nullptr, /*PreserveLCSSA=*/false);
  for (llvm::Loop* loop : loops.getLoopsInPreorder())
    if (std::optional<CountedLoop> counted = CountedLoop::of(*loop, evolution); counted && counted->constantStep())
      LoopGuard(*loop, *counted, loops, dominators, evolution).run();
    else if (llvm::BasicBlock* latch = loop->getLoopLatch())
      hideFromIrce(*latch->getTerminator());
  return llvm::PreservedAnalyses::none();
}

} // namespace jaot::codegen
