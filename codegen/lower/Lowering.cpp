#include "codegen/lower/Lowering.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace jaot::codegen {
namespace {

/// What the fast selector cannot do sends everything before it in its block to the slow one.
bool needsSlowSelector(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::InvokeInst, llvm::SwitchInst>(instruction) || instruction.isAtomic() ||
         instruction.getOpcode() == llvm::Instruction::FRem;
}

template <class Access> void relax(Access& access, bool isPlainOnThisProcessor) {
  if (!access.isAtomic() || !isPlainOnThisProcessor) return;
  if (access.getOrdering() != llvm::AtomicOrdering::Unordered) access.setVolatile(true);
  access.setAtomic(llvm::AtomicOrdering::NotAtomic);
}

/// x86 keeps loads in order, so to LLVM a weak fence is no instruction, and it sinks plain loads past one.
void keepOrderInMachineCode(llvm::FenceInst& fence, bool isQuick) {
  llvm::IRBuilder<> builder(&fence);
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), false);
  // Quick code sinks nothing, and the fast selector takes only a statement without constraints.
  builder.CreateCall(llvm::InlineAsm::get(type, "", isQuick ? "" : "~{memory}", /*hasSideEffects=*/true))
      ->setDoesNotThrow();
}

} // namespace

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

/// Machine code never splits or repeats an aligned access, and LLVM folds only plain ones into other instructions.
/// Quick code keeps its accesses in order, as x86 does, so there only a sequentially consistent store or fence is an
/// instruction.
void simplifyMemoryAccesses(Unit& unit) {
  using enum llvm::AtomicOrdering;
  bool isQuick = unit.request.tier == Tier::Quick;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(unit.function))) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      relax(*load, isQuick || load->getOrdering() == Unordered);
    else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      relax(*store, isQuick ? store->getOrdering() != SequentiallyConsistent : store->getOrdering() == Unordered);
    auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction);
    if (!fence || fence->getOrdering() == SequentiallyConsistent) continue;
    // A release orders what precedes it against stores, which nothing passes.
    if (isQuick || fence->getOrdering() != Release) keepOrderInMachineCode(*fence, isQuick);
    if (isQuick) fence->eraseFromParent();
  }
}

void prepareForFastSelection(Unit& unit) {
  llvm::IRBuilder<> builder(unit.context);
  llvm::SmallVector<llvm::Instruction*> slow;
  for (llvm::Instruction& instruction : llvm::instructions(unit.function)) {
    if (needsSlowSelector(instruction) && &instruction != &*instruction.getParent()->getFirstInsertionPt())
      slow.push_back(&instruction);
    auto* pointer = llvm::dyn_cast_or_null<llvm::Constant>(llvm::getLoadStorePointerOperand(&instruction));
    if (!pointer || pointer->getType()->getPointerAddressSpace() != kThreadSpace) continue;
    llvm::GlobalVariable* thread = unit.module.getOrInsertGlobal(kThreadSymbol, builder.getInt8Ty());
    thread->setDSOLocal(true);
    llvm::Value* offset = pointer->isNullValue() ? builder.getInt64(0) : pointer->getOperand(0);
    instruction.setOperand(llvm::isa<llvm::StoreInst>(instruction) ? 1 : 0, builder.CreatePtrAdd(thread, offset));
  }
  for (llvm::Instruction* instruction : slow) instruction->getParent()->splitBasicBlock(instruction);
}

Checked<> lower(Unit& unit) {
  expandHeldLocals(unit);
  insertPolls(unit);
  insertStackCheck(unit);
  // Without the optimiser, a derived pointer is made where it is used, and points into its object.
  if (unit.request.tier == Tier::Optimized) TRY(insertKeepAlives(unit));
  insertWriteBarriers(unit);
  expandOperations(unit);
  TRY(expandReferences(unit));
  simplifyMemoryAccesses(unit);
  if (unit.request.tier == Tier::Quick) prepareForFastSelection(unit);
  return {};
}

} // namespace jaot::codegen
