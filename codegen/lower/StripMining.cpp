// A poll in a tight loop costs time and registers, but a loop without one makes a collection wait for its end. So an
// innermost counted loop runs in strips, and polls between them. Its latch tests for the end of the strip in place of
// the end of the loop, so an iteration costs what it did.
#include "codegen/lower/Lowering.h"
#include "codegen/optimize/CountedLoop.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace jaot::codegen {
namespace {

/// About a millisecond if each iteration misses the cache, and too many for the poll to show in the fastest loop.
constexpr unsigned kStripBits = 13, kStripIterations = 1 << kStripBits;

/// A copy or a routine takes as long as its arrays are.
bool hasCalls(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [](llvm::BasicBlock* block) {
    return llvm::any_of(*block, [](llvm::Instruction& instruction) {
      if (!llvm::isa<llvm::CallBase>(instruction) || llvm::isa<llvm::IntrinsicInst>(instruction))
        return llvm::isa<llvm::MemIntrinsic>(instruction);
      const llvm::Function* callee = llvm::cast<llvm::CallBase>(instruction).getCalledFunction();
      // Slow paths are rare, and an allocation is a call only then.
      return !callee || !(callee->hasFnAttribute(llvm::Attribute::Cold) || callee->doesNotAccessMemory() ||
                          callee->onlyAccessesInaccessibleMemory());
    });
  });
}

struct Strips {
  llvm::BasicBlock *preheader, *header;
  /// Its expressions are gone by the time that the strips are made.
  CountedLoop counted;
  /// The counter as the latch first sees it, and its step.
  llvm::Value *first, *step;
  /// If `isExact`, the counter in the last iteration. Otherwise the loop's upper bound.
  llvm::Value* end;
  bool isExact;
};

std::optional<Strips> planStrips(llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  std::optional<CountedLoop> counted = CountedLoop::of(loop, evolution);
  llvm::BasicBlock* preheader = loop.getLoopPreheader();
  if (!counted || !preheader || evolution.getTypeSizeInBits(counted->step->getType()) < 32) return std::nullopt;
  const llvm::SCEV *count = evolution.getExitCount(&loop, loop.getLoopLatch()), *end = counted->bound;
  const llvm::APInt* step = counted->constantStep();
  bool isExact = step && step->abs().countLeadingZeros() > kStripBits && !llvm::isa<llvm::SCEVCouldNotCompute>(count);
  if (!isExact && !llvm::ICmpInst::isLT(llvm::CmpInst::getStrictPredicate(counted->relation))) return std::nullopt;
  if (isExact && counted->relation != llvm::CmpInst::ICMP_NE)
    end = counted->values->evaluateAtIteration(count, evolution);

  llvm::SCEVExpander expander(evolution, "strip", /*PreserveLCSSA=*/false);
  llvm::Instruction* place = preheader->getTerminator();
  for (const llvm::SCEV* value : {counted->values->getStart(), counted->step, end})
    if (!expander.isSafeToExpandAt(value, place)) return std::nullopt;
  // Any may be poison if the loop leaves before its latch.
  auto expand = [&](const llvm::SCEV* value) {
    llvm::Value* expanded = expander.expandCodeFor(value, nullptr, place);
    return llvm::isa<llvm::ConstantInt>(expanded) ? expanded : llvm::IRBuilder<>(place).CreateFreeze(expanded);
  };
  return Strips{preheader,   loop.getHeader(), *counted, expand(counted->values->getStart()), expand(counted->step),
                expand(end), isExact};
}

/// The counter in the last iteration of the strip that starts at `first`.
llvm::Value* lastOfStrip(llvm::IRBuilder<>& builder, const Strips& strips, llvm::Value* first) {
  const llvm::APInt& step = llvm::cast<llvm::ConstantInt>(strips.step)->getValue();
  llvm::Value* distance =
      step.isNegative() ? builder.CreateSub(first, strips.end) : builder.CreateSub(strips.end, first);
  return builder.CreateSelect(builder.CreateICmpUGT(distance, builder.getInt(step.abs() << kStripBits)),
                              builder.CreateAdd(first, builder.getInt(step << kStripBits)), strips.end);
}

/// What the counter stays below in the strip that starts at `first`. Where it might stand still, go down or wrap
/// around, a strip is one iteration.
llvm::Value* boundOfStrip(llvm::IRBuilder<>& builder, const Strips& strips, llvm::Value* first) {
  bool isSigned = llvm::ICmpInst::isSigned(strips.counted.relation);
  unsigned bits = first->getType()->getIntegerBitWidth();
  llvm::APInt lowest = isSigned ? llvm::APInt::getSignedMinValue(bits) : llvm::APInt::getMinValue(bits);
  llvm::APInt longestStep = llvm::APInt::getOneBitSet(bits, bits - 2 - kStripBits);
  llvm::Intrinsic::ID least = isSigned ? llvm::Intrinsic::smin : llvm::Intrinsic::umin;
  llvm::Value* reach = builder.CreateAdd(first, builder.CreateShl(strips.step, kStripBits));
  llvm::Value* bound = builder.CreateBinaryIntrinsic(least, strips.end, builder.getInt(lowest - longestStep));
  llvm::Value* isUsual =
      builder.CreateICmpULT(builder.CreateSub(strips.step, builder.getIntN(bits, 1)), builder.getInt(longestStep));
  return builder.CreateBinaryIntrinsic(least, reach, builder.CreateSelect(isUsual, bound, builder.getInt(lowest)));
}

/// Gives the block that leads from one strip to the next.
llvm::BasicBlock* makeStrips(const Strips& strips) {
  llvm::BranchInst* latch = strips.counted.latch;
  llvm::BasicBlock *header = strips.header, *latchBlock = latch->getParent();
  bool repeatsIfTrue = latch->getSuccessor(0) == header;
  llvm::BasicBlock* exit = latch->getSuccessor(repeatsIfTrue ? 1 : 0);
  auto newBlock = [&](const char* name, llvm::BasicBlock* before) {
    return llvm::BasicBlock::Create(header->getContext(), name, header->getParent(), before);
  };
  llvm::BasicBlock *start = newBlock("strip", header), *end = newBlock("strip.end", latchBlock->getNextNode()),
                   *between = newBlock("strip.next", end->getNextNode());

  llvm::IRBuilder<> builder(between);
  builder.SetCurrentDebugLocation(withRole(latch->getDebugLoc(), Role::Poll));
  llvm::Value* counter = *strips.counted.counter;
  llvm::Value* following = builder.CreateAdd(counter, strips.step);
  builder.CreateBr(start);

  builder.SetInsertPoint(start);
  auto carry = [&](llvm::Value* initial, llvm::Value* later) {
    llvm::PHINode* phi = builder.CreatePHI(initial->getType(), 2);
    phi->addIncoming(initial, strips.preheader);
    phi->addIncoming(later, between);
    return phi;
  };
  for (llvm::PHINode& phi : header->phis()) {
    int entry = phi.getBasicBlockIndex(strips.preheader);
    phi.setIncomingValue(entry, carry(phi.getIncomingValue(entry), phi.getIncomingValueForBlock(latchBlock)));
    phi.setIncomingBlock(entry, start);
  }
  llvm::Value* first = carry(strips.first, following);
  llvm::Value* limit = strips.isExact ? lastOfStrip(builder, strips, first) : boundOfStrip(builder, strips, first);
  builder.CreateBr(header);
  strips.preheader->getTerminator()->replaceSuccessorWith(header, start);

  builder.SetInsertPoint(end);
  llvm::CmpInst::Predicate goesOn = strips.isExact ? llvm::CmpInst::ICMP_NE : strips.counted.relation;
  llvm::Value* hasEnded =
      builder.CreateICmp(llvm::CmpInst::getInversePredicate(goesOn), strips.isExact ? limit : counter, strips.end);
  builder.CreateCondBr(hasEnded, exit, between, llvm::MDBuilder(header->getContext()).createLikelyBranchWeights());
  exit->replacePhiUsesWith(latchBlock, end);
  builder.SetInsertPoint(latch);
  llvm::CmpInst::Predicate staysInStrip = llvm::CmpInst::getStrictPredicate(goesOn);
  latch->setCondition(builder.CreateICmp(
      repeatsIfTrue ? staysInStrip : llvm::CmpInst::getInversePredicate(staysInStrip), counter, limit));
  latch->replaceSuccessorWith(exit, end);
  if (strips.counted.test->use_empty()) strips.counted.test->eraseFromParent();
  return between;
}

} // namespace

BlockSet stripMineLoops(llvm::Function& function,
                        FunctionRef<void(llvm::BasicBlock& between, llvm::BasicBlock& header)> poll) {
  BlockSet headers;
  llvm::SmallVector<Strips> planned;
  {
    llvm::DominatorTree dominators(function);
    llvm::LoopInfo loops(dominators);
    llvm::TargetLibraryInfoImpl libraryOfTarget(function.getParent()->getTargetTriple());
    llvm::TargetLibraryInfo library(libraryOfTarget, &function);
    llvm::AssumptionCache assumptions(function);
    llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    for (llvm::Loop* loop : loops.getLoopsInPreorder()) {
      if (!loop->isInnermost() || hasCalls(*loop)) continue;
      if (unsigned most = evolution.getSmallConstantMaxTripCount(loop); most == 0 || most > kStripIterations) {
        if (!loop->getLoopPreheader()) llvm::InsertPreheaderForLoop(loop, &dominators, &loops, nullptr, false);
        std::optional<Strips> strips = planStrips(*loop, evolution);
        if (!strips) continue;
        planned.push_back(*strips);
      }
      headers.insert(loop->getHeader());
    }
  }
  for (const Strips& strips : planned) poll(*makeStrips(strips), *strips.header);
  return headers;
}

} // namespace jaot::codegen
