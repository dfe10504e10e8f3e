#include "codegen/optimize/LocalLocks.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace jaot::codegen {
namespace {

/// Escape analysis gives up after so many uses of an object. An estimate that bounds its time.
constexpr unsigned kMostUses = 2000;

struct Escapes : llvm::CaptureTracker {
  void tooManyUses() override { areKnown = false; }
  Action captured(const llvm::Use* use, llvm::UseCaptureInfo /*how*/) override {
    if (!llvm::isa<llvm::ICmpInst>(use->getUser())) places.push_back(llvm::cast<llvm::Instruction>(use->getUser()));
    return Continue;
  }

  llvm::SmallVector<llvm::Instruction*> places;
  bool areKnown = true;
};

void swapPlainlyIf(llvm::AllocaInst* isLocal, llvm::AtomicCmpXchgInst* swap) {
  llvm::IRBuilder<> builder(swap);
  llvm::Instruction *localEnd = nullptr, *sharedEnd = nullptr;
  llvm::SplitBlockAndInsertIfThenElse(builder.CreateLoad(builder.getInt1Ty(), isLocal), swap, &localEnd, &sharedEnd);
  builder.SetInsertPoint(swap);
  llvm::PHINode* outcome = builder.CreatePHI(swap->getType(), 2);
  swap->replaceAllUsesWith(outcome);
  swap->moveBefore(sharedEnd->getIterator());
  outcome->addIncoming(swap, swap->getParent());

  builder.SetInsertPoint(localEnd);
  llvm::Value *word = swap->getPointerOperand(), *wanted = swap->getNewValOperand();
  llvm::LoadInst* former = builder.CreateAlignedLoad(wanted->getType(), word, swap->getAlign());
  former->setAtomic(llvm::AtomicOrdering::Unordered);
  llvm::Value* isSwapped = builder.CreateICmpEQ(former, swap->getCompareOperand());
  llvm::StoreInst* store =
      builder.CreateAlignedStore(builder.CreateSelect(isSwapped, wanted, former), word, swap->getAlign());
  store->setAtomic(llvm::AtomicOrdering::Unordered);
  former->setAAMetadata(swap->getAAMetadata());
  store->setAAMetadata(swap->getAAMetadata());
  // The store must not sink below the one that publishes the object.
  builder.CreateFence(llvm::AtomicOrdering::Release);
  llvm::Value* pair = builder.CreateInsertValue(llvm::PoisonValue::get(swap->getType()), former, 0);
  outcome->addIncoming(builder.CreateInsertValue(pair, isSwapped, 1), localEnd->getParent());
}

} // namespace

llvm::PreservedAnalyses LocalLocksPass::run(llvm::Function& function, llvm::FunctionAnalysisManager& /*analyses*/) {
  llvm::MapVector<llvm::Instruction*, llvm::SmallVector<llvm::AtomicCmpXchgInst*>> swapsByObject;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction);
    if (!swap || !swap->getCompareOperand()->getType()->isIntegerTy()) continue;
    if (llvm::Value* object = llvm::getUnderlyingObject(swap->getPointerOperand()); llvm::isNoAliasCall(object))
      swapsByObject[llvm::cast<llvm::Instruction>(object)].push_back(swap);
  }

  // Each object gets a flag that says at run time whether it has escaped. Most tests of it then fold.
  llvm::SmallVector<llvm::AllocaInst*> flags;
  for (auto& [allocation, swaps] : swapsByObject) {
    Escapes escapes;
    llvm::PointerMayBeCaptured(allocation, &escapes, kMostUses);
    if (!escapes.areKnown) continue;
    llvm::IRBuilder<> builder(&function.front(), function.front().begin());
    llvm::AllocaInst* isLocal = flags.emplace_back(builder.CreateAlloca(builder.getInt1Ty()));
    auto setBefore = [&](llvm::Instruction* instruction, bool value) {
      builder.SetInsertPoint(instruction);
      builder.CreateStore(builder.getInt1(value), isLocal);
    };
    setBefore(allocation, true);
    for (llvm::Instruction* place : escapes.places) setBefore(place, false);
    for (llvm::AtomicCmpXchgInst* swap : swaps) swapPlainlyIf(isLocal, swap);
  }
  if (flags.empty()) return llvm::PreservedAnalyses::all();
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg(flags, dominators);
  return llvm::PreservedAnalyses::none();
}

} // namespace jaot::codegen
