// Compiled code forgets a local after its last use, as JLS §12.6.1 allows. But `java` interprets a method's first runs,
// so programs take it that `Object kept = new Object();` keeps a weak reference from being cleared, or a file lock from
// being cleaned up, until the variable changes. Code that stands in for those runs therefore holds its locals.
#include "codegen/translate/MethodTranslator.h"

namespace jaot::codegen {

void MethodTranslator::holdInLocal(Value* value) {
  unsigned slot = instruction_.index;
  bool isInLoop = loopDepth() > 0;
  // Anything more would hinder the optimiser's work on loops.
  if (isReference(value) || !isInLoop) releaseLocal(slot);
  if (!isReference(value) || llvm::isa<llvm::Constant>(value) || (isInLoop && !llvm::isa<llvm::CallBase>(value)))
    return;
  llvm::CallBase* hold = emitter_.call(emitter_.unit.operation(Operation::HoldLocal), {emitter_.getInt32(slot), value});
  hold->setMetadata(llvm::LLVMContext::MD_tbaa, emitter_.aliasTag("held"));
  heldLocals_.insert(slot);
}

void MethodTranslator::releaseLocal(unsigned slot) {
  emitter_.call(emitter_.unit.operation(Operation::ReleaseLocal), emitter_.getInt32(slot));
}

/// The interpreter, which is about to take over, would not release them. It gets only those that are live.
void MethodTranslator::releaseHeldLocals() {
  if (!emitter_.unit.request.holdsLocals) return;
  // In a loop, a store that has yet to be translated may have run.
  llvm::SmallSetVector<unsigned, 8> slots = heldLocals_;
  if (order_.loopDepth(*block_) || order_.isIrreducible())
    forEachInstruction(method_->code(), [&](const Instruction& instruction) {
      if (instruction.generalOpcode() == Opcode::astore) slots.insert(instruction.index);
    });
  for (unsigned slot : slots) releaseLocal(slot);
}

void MethodTranslator::dropNeedlessReleases() {
  llvm::Function* release = emitter_.unit.declared(Operation::ReleaseLocal);
  if (!release) return;
  for (llvm::User* call : llvm::make_early_inc_range(release->users()))
    if (!heldLocals_.contains(llvm::cast<llvm::ConstantInt>(call->getOperand(0))->getZExtValue()))
      llvm::cast<llvm::Instruction>(call)->eraseFromParent();
}

} // namespace jaot::codegen
