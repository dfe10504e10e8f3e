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

Value* MethodTranslator::releaseLocal(unsigned slot) {
  return emitter_.call(emitter_.unit.operation(Operation::ReleaseLocal), emitter_.getInt32(slot));
}

/// For the interpreter, which is about to take over and holds them from then on: what each slot held, or null.
Merge::Values MethodTranslator::releaseHeldLocals() {
  if (caller_ || !emitter_.unit.request.holdsLocals) return {};
  // In a loop, a store that has yet to be translated may have run.
  llvm::SmallSetVector<unsigned, 8> slots = heldLocals_;
  if (order_.loopDepth(*block_) || order_.isIrreducible())
    forEachInstruction(method_->code(), [&](const Instruction& instruction) {
      if (instruction.generalOpcode() == Opcode::astore) slots.insert(instruction.index);
    });
  Merge::Values held(locals_.size());
  for (unsigned slot : slots) held[slot] = releaseLocal(slot);
  return held;
}

void MethodTranslator::dropNeedlessReleases() {
  llvm::Function* release = emitter_.unit.declared(Operation::ReleaseLocal);
  if (!release) return;
  for (llvm::User* call : llvm::make_early_inc_range(release->users())) {
    if (heldLocals_.contains(llvm::cast<llvm::ConstantInt>(call->getOperand(0))->getZExtValue())) continue;
    call->replaceAllUsesWith(emitter_.getInt32(0));
    llvm::cast<llvm::Instruction>(call)->eraseFromParent();
  }
}

} // namespace jaot::codegen
