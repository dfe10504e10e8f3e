#include "codegen/translate/Emitter.h"

#include "codegen/translate/Merge.h"
#include "codegen/translate/RemarkScope.h"

#include <llvm/Transforms/Utils/Local.h>

namespace jaot::codegen {

Emitter::Emitter(Unit& unit) : IRBuilder(unit.context), unit(unit), known(unit.symbols) {
  startBlock(newBlock("entry"));
}

llvm::Constant* Emitter::constant(Slot value, BasicType type) {
  switch (type) {
  case BasicType::Reference: return unit.symbols.object(value.as<Object*>());
  case BasicType::Long: return getInt64(value.bits);
  case BasicType::Float: return llvm::ConstantFP::get(getContext(), llvm::APFloat(value.as<float>()));
  case BasicType::Double: return llvm::ConstantFP::get(getContext(), llvm::APFloat(value.as<double>()));
  default: return getInt32(value.as<uint32_t>());
  }
}

Value* Emitter::pointerTo(Value* metadata) {
  if (metadata->getType()->isPointerTy()) return metadata;
  if (auto* symbol = llvm::dyn_cast<llvm::ConstantExpr>(metadata)) return symbol->getOperand(0);
  return CreateIntToPtr(metadata, getPtrTy());
}

Value* Emitter::toBits(Value* value) {
  llvm::Type* integer = getIntNTy(unit.module.getDataLayout().getTypeSizeInBits(value->getType()));
  return CreateZExt(CreateBitOrPointerCast(value, integer), getInt64Ty());
}

Value* Emitter::fromBits(Value* bits, BasicType type) {
  if (type == BasicType::Void) return nullptr;
  return CreateBitOrPointerCast(CreateTrunc(bits, getIntNTy(32 * slotCount(type))), unit.valueType(type));
}

Value* Emitter::scratch(unsigned slots) {
  llvm::Type* type = llvm::ArrayType::get(getInt64Ty(), std::max(slots, 1U));
  if (!scratch_) {
    BasicBlock& entry = unit.function->getEntryBlock();
    scratch_ = llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type, nullptr, "slots");
    scratch_->setMetadata(kScratchMetadata, llvm::MDNode::get(getContext(), {}));
  } else if (scratch_->getAllocatedType()->getArrayNumElements() < slots) {
    scratch_->setAllocatedType(type);
  }
  return scratch_;
}

Value* Emitter::isNull(Value* reference) { return isSame(reference, null()); }

Value* Emitter::isNonNull(Value* reference) {
  return known.of(reference).isNonNull ? getTrue() : CreateIsNotNull(reference);
}

Value* Emitter::isSame(Value* first, Value* second) {
  if (first == second) return getTrue();
  if (isNullConstant(first)) std::swap(first, second);
  if (llvm::isa<llvm::Constant>(first) && llvm::isa<llvm::Constant>(second)) return getFalse();
  if (isNullConstant(second) && known.of(first).isNonNull) return getFalse();
  return CreateICmpEQ(first, second);
}

void Emitter::startBlock(BasicBlock* block, bool isCold) {
  block->insertInto(unit.function);
  SetInsertPoint(block);
  if (isCold) coldBlocks_.push_back(block);
}

llvm::BranchInst* Emitter::branch(Value* condition, BasicBlock* ifTrue, BasicBlock* ifFalse, Odds odds) {
  llvm::MDNode* weights = nullptr;
  if (odds != Odds::Unknown) {
    llvm::MDBuilder builder(getContext());
    weights = odds == Odds::Likely ? builder.createLikelyBranchWeights() : builder.createUnlikelyBranchWeights();
  }
  llvm::BranchInst* instruction = CreateCondBr(condition, ifTrue, ifFalse, weights);
  ClearInsertionPoint();
  return instruction;
}

void Emitter::endUnreachable() {
  CreateUnreachable();
  ClearInsertionPoint();
}

void Emitter::unless(Value* condition, const Twine& name, FunctionRef<void()> slowPath) {
  if (condition == getTrue()) return;
  BasicBlock *slow = newBlock(name), *next = newBlock("ok");
  branch(condition, next, slow, Odds::Likely);
  Facts before = known.facts;
  startBlock(slow, /*isCold=*/true);
  slowPath();
  if (isReachable()) CreateBr(next);
  startBlock(next);
  known.facts = std::move(before);
}

Value* Emitter::choose(Value* condition, const Twine& name, Odds odds, FunctionRef<Value*()> ifTrue,
                       FunctionRef<Value*()> ifFalse) {
  if (condition == getTrue()) return ifTrue();
  if (condition == getFalse()) return ifFalse();
  BasicBlock *origin = GetInsertBlock(), *arms[] = {newBlock(name + ".yes"), newBlock(name + ".no")};
  llvm::BranchInst* fork = branch(condition, arms[0], arms[1], odds);
  Facts before = known.facts;
  Merge done(*this, name + ".done");
  bool mayDropArm = true;
  for (unsigned arm : {0, 1}) {
    startBlock(arms[arm]);
    known.facts = before;
    known.assume(condition, arm == 0);
    Value* result = arm == 0 ? ifTrue() : ifFalse();
    if (mayDropArm && GetInsertBlock() == arms[arm] && arms[arm]->empty()) {
      fork->setSuccessor(arm, done.edgeFrom(origin, result));
      ClearInsertionPoint();
      arms[arm]->eraseFromParent();
      mayDropArm = false;
      continue;
    }
    if (odds == (arm == 0 ? Odds::Unlikely : Odds::Likely)) coldBlocks_.push_back(arms[arm]);
    done.jump(result);
  }
  return done.enterWithResult();
}

void Emitter::when(Value* condition, const Twine& name, FunctionRef<void()> body) {
  auto ifTrue = [&]() -> Value* {
    body();
    return nullptr;
  };
  choose(condition, name, Odds::Unknown, ifTrue, []() -> Value* { return nullptr; });
}

void Emitter::require(Value* condition, const Twine& name, Entrypoint otherwise, ArrayRef<Value*> arguments) {
  unless(condition, name, [&] { callRuntime(otherwise, arguments); });
}

void Emitter::requireNonNull(Value* reference) {
  RemarkScope remark(*this, RemarkKind::NullCheck, reference, "known not to be null");
  require(isNonNull(reference), "null", Entrypoint::throwNullPointer);
  known.learnNonNull(reference);
}

void Emitter::markPosition() {
  if (unit.request.isInspected && activation) SetCurrentDebugLocation(unit.location(activation->position()));
}

llvm::CallBase* Emitter::call(llvm::FunctionCallee callee, ArrayRef<Value*> arguments) {
  auto* function = llvm::dyn_cast<llvm::Function>(callee.getCallee());
  BasicBlock* pad = function && function->doesNotThrow() ? nullptr : activation->landingPad();
  llvm::CallBase* instruction = nullptr;
  if (pad) {
    BasicBlock* next = newBlock("returned");
    instruction = CreateInvoke(callee, next, pad, arguments);
    startBlock(next, !coldBlocks_.empty() && coldBlocks_.back() == GetInsertBlock());
  } else {
    instruction = CreateCall(callee, arguments);
  }
  if (function && function->hasFnAttribute(kLeafAttribute)) return instruction;
  instruction->setDebugLoc(unit.location(activation->position(), openRemark));
  if (openRemark) unit.remarkSites[openRemark - 1].outcome = RemarkSite::Outcome::Emitted;
  return instruction;
}

Value* Emitter::callRuntime(Entrypoint entrypoint, ArrayRef<Value*> arguments) {
  llvm::Function* function = unit.entrypoint(entrypoint);
  if (function->doesNotReturn() && activation->skipThrow(entrypoint)) {
    if (openRemark) unit.remarkSites[openRemark - 1].detail = "a failure only jumps to a handler that ignores it";
    return nullptr;
  }
  llvm::SmallVector<Value*> converted;
  for (auto [argument, type] : llvm::zip_equal(arguments, function->getFunctionType()->params()))
    converted.push_back(type == getPtrTy() ? pointerTo(argument) : argument);
  Value* result = call(function, converted);
  if (function->doesNotReturn()) endUnreachable();
  return result;
}

llvm::MDNode* Emitter::aliasTag(const Twine& name) {
  auto& [key, tag] = *aliasTags_.try_emplace(name.str()).first;
  if (!tag) {
    llvm::MDBuilder builder(getContext());
    llvm::MDNode* type = builder.createTBAAScalarTypeNode(key, builder.createTBAARoot("Java"));
    tag = builder.createTBAAStructTagNode(type, type, 0);
  }
  return tag;
}

void Emitter::dropExit(llvm::BranchInst* branch) {
  auto* condition = llvm::cast<llvm::Instruction>(branch->getCondition());
  BasicBlock *exit = branch->getSuccessor(0), *next = branch->getSuccessor(1);
  llvm::ReplaceInstWithInst(branch, llvm::BranchInst::Create(next));
  condition->eraseFromParent();
  std::erase(coldBlocks_, exit);
  llvm::DeleteDeadBlock(exit);
  llvm::MergeBlockIntoPredecessor(next);
}

void Emitter::finish() {
  for (BasicBlock& block : llvm::reverse(*unit.function))
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block)))
      if (llvm::isInstructionTriviallyDead(&instruction)) instruction.eraseFromParent();
  for (BasicBlock* block : coldBlocks_)
    if (block != &unit.function->back()) block->moveAfter(&unit.function->back());
  for (llvm::Function& declaration : llvm::make_early_inc_range(unit.module))
    if (declaration.isDeclaration() && declaration.use_empty()) declaration.eraseFromParent();
}

} // namespace jaot::codegen
