#include "codegen/target/Target.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace jaot::codegen::target {
namespace {

using enum llvm::AtomicOrdering;

/// LLVM folds only plain accesses into other instructions, and from here on never splits or repeats an aligned one.
template <class Access> void makePlainIfUnordered(Access& access) {
  if (access.getOrdering() == Unordered) access.setAtomic(NotAtomic);
}

/// x86 keeps loads in order, so LLVM emits nothing for a weak fence, and may then sink plain loads past it. An empty
/// statement that clobbers memory prevents that.
void keepOrderInMachineCode(llvm::FenceInst& fence) {
  // A release fence orders earlier accesses before later stores, and LLVM sinks no access past a store.
  if (fence.getOrdering() == Release || fence.getOrdering() == SequentiallyConsistent) return;
  llvm::IRBuilder<> builder(&fence);
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), false);
  builder.CreateCall(llvm::InlineAsm::get(type, "", "~{memory}", /*hasSideEffects=*/true))->setDoesNotThrow();
}

} // namespace

void prepareForSelection(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction))
      makePlainIfUnordered(*load);
    else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      makePlainIfUnordered(*store);
    else if (auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction))
      keepOrderInMachineCode(*fence);
  }
}

} // namespace jaot::codegen::target
