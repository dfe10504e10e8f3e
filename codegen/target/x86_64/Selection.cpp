#include "codegen/target/Target.h"
#include "codegen/target/x86_64/ThreadSymbol.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace jaot::codegen::target {
namespace {

/// At an instruction that the fast selector cannot handle, it hands all earlier ones of the block to the slow selector.
bool needsSlowSelector(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::InvokeInst, llvm::SwitchInst>(instruction) || instruction.isAtomic() ||
         instruction.getOpcode() == llvm::Instruction::FRem;
}

template <class Access> void relax(Access& access, bool isPlain) {
  if (!access.isAtomic() || !isPlain) return;
  if (access.getOrdering() != llvm::AtomicOrdering::Unordered) access.setVolatile(true);
  access.setAtomic(llvm::AtomicOrdering::NotAtomic);
}

/// x86 keeps loads in order, so LLVM emits nothing for a weak fence, and may then sink plain loads past it. An empty
/// statement that clobbers memory prevents that.
void keepOrderInMachineCode(llvm::FenceInst& fence, bool isQuick) {
  llvm::IRBuilder<> builder(&fence);
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), false);
  // Quick code sinks nothing, and the fast selector takes only a statement without constraints.
  builder.CreateCall(llvm::InlineAsm::get(type, "", isQuick ? "" : "~{memory}", /*hasSideEffects=*/true))
      ->setDoesNotThrow();
}

/// Makes unordered accesses plain: LLVM folds only plain ones into other instructions, and from here on never splits
/// or repeats an aligned one. In quick code LLVM reorders nothing, and x86 only lets loads pass stores. So there only
/// sequentially consistent stores and fences stay atomic.
void simplifyMemoryAccesses(llvm::Function& function, bool isQuick) {
  using enum llvm::AtomicOrdering;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      relax(*load, isQuick || load->getOrdering() == Unordered);
    else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      relax(*store, isQuick ? store->getOrdering() != SequentiallyConsistent : store->getOrdering() == Unordered);
    auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction);
    if (!fence || fence->getOrdering() == SequentiallyConsistent) continue;
    // A release fence orders earlier accesses before later stores, and LLVM sinks no access past a store.
    if (isQuick || fence->getOrdering() != Release) keepOrderInMachineCode(*fence, isQuick);
    if (isQuick) fence->eraseFromParent();
  }
}

void prepareForFastSelection(llvm::Function& function) {
  llvm::IRBuilder<> builder(function.getContext());
  llvm::SmallVector<llvm::Instruction*> slow;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (needsSlowSelector(instruction) && &instruction != &*instruction.getParent()->getFirstInsertionPt())
      slow.push_back(&instruction);
    auto* pointer = llvm::dyn_cast_or_null<llvm::Constant>(llvm::getLoadStorePointerOperand(&instruction));
    if (!pointer || pointer->getType()->getPointerAddressSpace() != kThreadSpace) continue;
    llvm::GlobalVariable* thread = function.getParent()->getOrInsertGlobal(kThreadSymbol, builder.getInt8Ty());
    thread->setDSOLocal(true);
    llvm::Value* offset = pointer->isNullValue() ? builder.getInt64(0) : pointer->getOperand(0);
    instruction.setOperand(llvm::isa<llvm::StoreInst>(instruction) ? 1 : 0, builder.CreatePtrAdd(thread, offset));
  }
  for (llvm::Instruction* instruction : slow) instruction->getParent()->splitBasicBlock(instruction);
}

} // namespace

void prepareForSelection(llvm::Function& function, bool isQuick) {
  simplifyMemoryAccesses(function, isQuick);
  if (isQuick) prepareForFastSelection(function);
}

} // namespace jaot::codegen::target
