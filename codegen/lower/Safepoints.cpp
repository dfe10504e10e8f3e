// Where compiled code stops for the collector: on entry, by the same test that finds a full stack, and in loops.
#include "codegen/lower/Lowering.h"
#include "runtime/threads/Thread.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

namespace jaot::codegen {
namespace {

/// All of it gets the builder's location.
void callIf(Unit& unit, llvm::IRBuilder<>& builder, llvm::Value* condition, Entrypoint entrypoint) {
  llvm::DebugLoc location = builder.getCurrentDebugLocation();
  llvm::BasicBlock* test = builder.GetInsertBlock();
  llvm::MDNode* rarely = llvm::MDBuilder(unit.context).createUnlikelyBranchWeights();
  llvm::Instruction* back = llvm::SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), false, rarely);
  test->getTerminator()->setDebugLoc(location);
  back->setDebugLoc(location);
  builder.SetInsertPoint(back);
  llvm::CallInst* call = builder.CreateCall(unit.entrypoint(entrypoint));
  call->setCallingConv(call->getCalledFunction()->getCallingConv());
  call->setCannotMerge();
}

} // namespace

llvm::DebugLoc locationNear(Unit& unit, const llvm::BasicBlock& block) {
  for (const llvm::Instruction& instruction : block)
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0) return instruction.getDebugLoc();
  return unit.location(0);
}

void insertStackCheck(Unit& unit) {
  // A function that calls no Java method cannot recurse, and fits in the stack's reserve. Nor can one that replaces an
  // interpreted frame, which moreover may hold locks by now.
  bool callsJava = llvm::any_of(llvm::instructions(unit.function), [&](llvm::Instruction& instruction) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call && (call->isIndirectCall() || call->getCalledOperand() == unit.function);
  });
  if (!callsJava || unit.request.osrBci >= 0) return;

  llvm::BasicBlock& entry = unit.function->getEntryBlock();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(entry))
    if (llvm::isa<llvm::AllocaInst>(instruction) && &instruction != &entry.front())
      instruction.moveBefore(entry.begin());
  llvm::IRBuilder<> builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation(withRole(unit.location(0), Role::StackCheck));
  llvm::Value* frame =
      builder.CreateIntrinsic(llvm::Intrinsic::frameaddress, {builder.getPtrTy()}, {builder.getInt32(0)});
  llvm::Value* limit =
      builder.CreateLoad(builder.getPtrTy(), unit.threadField(offsetof(Thread, stackLimit)), "stackLimit");
  callIf(unit, builder, builder.CreateICmpULT(frame, limit), Entrypoint::checkStack);
}

void insertPolls(Unit& unit) {
  auto pollIn = [&](llvm::BasicBlock& block, llvm::BasicBlock& header) {
    llvm::IRBuilder<> builder(&block, block.getFirstInsertionPt());
    builder.SetCurrentDebugLocation(withRole(locationNear(unit, header), Role::Poll));
    llvm::Value* requested = builder.CreateLoad(builder.getInt32Ty(), unit.threadField(offsetof(Thread, pollRequested)),
                                                /*isVolatile=*/true, "pollRequested");
    callIf(unit, builder, builder.CreateIsNotNull(requested), Entrypoint::poll);
  };
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(*unit.function, backEdges);
  if (backEdges.empty()) return;
  BlockSet done;
  if (unit.request.tier == Tier::Hot) done = stripMineLoops(*unit.function, pollIn);
  for (const llvm::BasicBlock* target : llvm::make_second_range(backEdges))
    if (auto* header = const_cast<llvm::BasicBlock*>(target); done.insert(header).second) pollIn(*header, *header);
}

} // namespace jaot::codegen
