#include "codegen/lower/Lowering.h"

namespace jaot::codegen {

bool isSafepoint(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && !call->isInlineAsm() && !llvm::isa<llvm::IntrinsicInst>(call) && !call->hasFnAttr(kLeafAttribute);
}

llvm::BasicBlock* splitAfter(llvm::CallBase* call) {
  auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(call);
  if (!invoke) return call->getParent()->splitBasicBlock(call->getNextNode(), "returned");
  llvm::BasicBlock* next = invoke->getNormalDest();
  auto* block = llvm::BasicBlock::Create(call->getContext(), "returned", call->getFunction(), next);
  llvm::IRBuilder<>(block).CreateBr(next);
  next->replacePhiUsesWith(invoke->getParent(), block);
  invoke->setNormalDest(block);
  return block;
}

Checked<> lower(Unit& unit) {
  markColdPaths(unit);
  expandHeldLocals(unit);
  expandFreezes(unit);
  insertPolls(unit);
  insertStackCheck(unit);
  expandWithdrawalTests(unit);
  makeNullChecksImplicit(unit);
  TRY(insertKeepAlives(unit));
  insertWriteBarriers(unit);
  expandOperations(unit);
  expandReferences(unit);
  TRY(expandAddresses(unit));
  target::prepareForSelection(*unit.function);
  return {};
}

} // namespace jaot::codegen
