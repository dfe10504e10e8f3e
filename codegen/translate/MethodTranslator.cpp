#include "codegen/translate/MethodTranslator.h"

#include "codegen/translate/Memory.h"
#include "codegen/translate/Objects.h"
#include "runtime/linking/Abridging.h"

#include <llvm/IR/ProfDataUtils.h>

namespace jaot::codegen {
namespace {

BasicType typeOf(SlotKind kind) {
  switch (kind) {
  case SlotKind::Long: return BasicType::Long;
  case SlotKind::Float: return BasicType::Float;
  case SlotKind::Double: return BasicType::Double;
  case SlotKind::Reference: return BasicType::Reference;
  default: return BasicType::Int;
  }
}

} // namespace

MethodTranslator::MethodTranslator(Emitter& emitter, Inliner& inliner, Method* method, const FrameAnalysis& analysis,
                                   const BytecodeBlock& entry, MethodTranslator* caller)
    : emitter_(emitter), inliner_(inliner), method_(method), analysis_(analysis),
      order_(analysis, method->code(), entry), expectations_(method), caller_(caller),
      callerPosition_(caller ? caller->position() : InlineScope::kOutermost),
      returns_(emitter, Twine(method->name) + ".return"), unlockOnThrow_(emitter, "unlock"), block_(&entry),
      instruction_{.bci = entry.start}, locals_(method->code().maxLocals), stack_(method->code().maxStack) {
  std::string prefix = caller ? concat(method->name, ".bci") : "bci";
  merges_.reserve(analysis.blocks().size());
  for (const BytecodeBlock& block : analysis.blocks()) merges_.emplace_back(emitter, prefix + Twine(block.start));
  emitter.activation = this;
  emitter.markPosition();
}

MethodTranslator::~MethodTranslator() {
  emitter_.activation = caller_;
  emitter_.markPosition();
}

Position MethodTranslator::position() { return emitter_.unit.position(method_, instruction_.bci, callerPosition_); }

void MethodTranslator::moveTo(unsigned bci) {
  instruction_ = {.bci = bci};
  emitter_.markPosition();
}

unsigned MethodTranslator::loopDepth() const {
  return order_.loopDepth(*block_) + (caller_ ? caller_->loopDepth() : 0);
}

bool MethodTranslator::isOnThrowPath() const {
  return Opcode{method_->code().bytecode[block_->last]} == Opcode::athrow || (caller_ && caller_->isOnThrowPath());
}

std::optional<float> MethodTranslator::callFrequency() const {
  std::optional<float> entries;
  if (caller_)
    entries = caller_->callFrequency();
  else if (expectations_.areKnown())
    entries = 1 / expectations_.peakPerEntry();
  if (!entries) return std::nullopt;
  // Estimates for a method without a profile: a call may be skipped, and one in a loop may be repeated.
  constexpr float kGuessOutsideLoops = 0.6F, kGuessInLoops = 2;
  if (expectations_.areKnown()) return *entries * expectations_.callsPerEntry(instruction_.bci);
  return *entries * (order_.loopDepth(*block_) ? kGuessInLoops : kGuessOutsideLoops);
}

Value* MethodTranslator::translate(ArrayRef<Value*> arguments) {
  unsigned slot = 0;
  for (Value* argument : arguments) {
    locals_[slot] = argument;
    nameLocal(argument, slot, 0);
    slot += 1 + takesTwoSlots(argument);
  }
  if (!method_->isStatic()) {
    receiver_ = arguments[0];
    emitter_.known.learnInstance(receiver_, method_->holder);
  }
  if (method_->isSynchronized()) {
    Value* object = method_->isStatic() ? emitter_.unit.symbols.object(method_->holder->mirror()) : arguments[0];
    // Entering a monitor again within the caller's hold changes nothing.
    if (!emitter_.known.facts.has({Fact::Kind::Locked, object})) {
      lock(emitter_, object);
      lockedObject_ = object;
    }
  }
  translateBlocks();
  if (!caller_) dropNeedlessReleases();
  dropTestsOfSimpleLoops();
  return returns_.enterWithResult();
}

void MethodTranslator::translateFromLoop(Value* slots) {
  for (auto [slot, kind] : llvm::enumerate(analysis_.entryFrame(*block_).locals)) {
    if (kind == SlotKind::Unusable) continue;
    Value* address = emitter_.CreateConstInBoundsGEP1_64(emitter_.getInt64Ty(), slots, slot + isTwoSlots(kind));
    locals_[slot] = load(emitter_, {address, typeOf(kind)});
    nameLocal(locals_[slot], slot, block_->start);
  }
  // The interpreted frame stays on the stack, and must keep nothing alive.
  emitter_.CreateMemSet(slots, emitter_.getInt8(0), locals_.size() * sizeof(Slot), llvm::Align(sizeof(Slot)));
  bool keepsReceiver = !method_->isStatic() && locals_[0];
  forEachInstruction(method_->code(), [&](const Instruction& instruction) {
    if (instruction.is(OpcodeInfo::kStoresLocal) && instruction.index == 0) keepsReceiver = false;
  });
  if (keepsReceiver) emitter_.known.describe(locals_[0], {.klass = method_->holder, .isNonNull = true});
  translateBlocks();
}

void MethodTranslator::translateBlocks() {
  // Whoever calls a static method has checked. But an instance can reach another thread while its class is being
  // initialised, so its methods check for themselves.
  if (method_->isStatic()) emitter_.known.facts.add({Fact::Kind::Initialized, method_->holder.get()});
  entryFacts_ = emitter_.known.facts;
  jumpTo(*block_);
  // Only an irreducible loop takes a second round.
  do {
    for (const BytecodeBlock* block : order_.blocks()) {
      if (block->isHandler()) emitDispatches(block);
      if (merges_[block->index].isWaiting()) translateBlock(*block);
    }
    emitDispatches(nullptr);
  } while (llvm::any_of(merges_, [](const Merge& merge) { return merge.isWaiting(); }));
  emitUnlockOnThrow();
}

void MethodTranslator::enterBlock(const BytecodeBlock& block) {
  Merge& merge = merges_[block.index];
  size_t variables = locals_.size() + analysis_.entryFrame(block).stack.size();
  Merge::Values values;
  if (order_.isIrreducible()) {
    values = merge.enterLoop(llvm::BitVector(variables, true));
    emitter_.known.facts = entryFacts_;
  } else if (order_.isLoopHeader(block)) {
    llvm::BitVector changing = order_.writtenInLoop(block);
    changing.resize(variables, true);
    values = merge.enterLoop(changing);
  } else {
    values = merge.enter();
  }
  depth_ = variables - locals_.size();
  std::copy_n(values.begin(), locals_.size(), locals_.begin());
  std::copy_n(values.begin() + locals_.size(), depth_, stack_.begin());
  for (auto [slot, value] : llvm::enumerate(locals_)) nameLocal(value, slot, block.start);
}

void MethodTranslator::translateBlock(const BytecodeBlock& block) {
  moveTo(block.start);
  enterBlock(block);
  block_ = &block;
  handlersApply_ = true;
  BasicBlock* before = nullptr;
  for (unsigned bci = block.start; bci < block.end && emitter_.isReachable(); bci = instruction_.next()) {
    bool followsCall = bci != block.start && instruction_.is(OpcodeInfo::kInvokes);
    instruction_ = decode(method_->code(), bci);
    emitter_.markPosition();
    depthBefore_ = depth_;
    if (bci == block.start && order_.isLoopHeader(block)) testAtLoopHeader();
    if (followsCall) testAfterCall(before);
    before = emitter_.GetInsertBlock();
    translateInstruction();
  }
  if (emitter_.isReachable()) jumpTo(successor(block.end));
  handlersApply_ = false;
}

Merge::Values MethodTranslator::valuesFor(const BytecodeBlock& target, ArrayRef<Value*> locals,
                                          ArrayRef<Value*> stack) const {
  Merge::Values values(locals);
  for (auto [value, kind] : llvm::zip(values, analysis_.entryFrame(target).locals))
    if (kind == SlotKind::Unusable) value = nullptr;
  llvm::append_range(values, stack);
  return values;
}

void MethodTranslator::jumpTo(const BytecodeBlock& target) { merges_[target.index].jump(valuesFor(target)); }

BasicBlock* MethodTranslator::edgeTo(const BytecodeBlock& target) {
  return merges_[target.index].edgeFrom(emitter_.GetInsertBlock(), valuesFor(target));
}

void MethodTranslator::branchIf(Value* condition, bool jumpsIfTrue) {
  const BytecodeBlock *ifTrue = &successor(instruction_.target), *ifFalse = &successor(instruction_.next());
  if (!jumpsIfTrue) std::swap(ifTrue, ifFalse);
  if (llvm::isa<llvm::ConstantInt>(condition) || ifTrue == ifFalse) {
    jumpTo(condition == emitter_.getTrue() ? *ifTrue : *ifFalse);
    return;
  }
  auto edge = [&](const BytecodeBlock& target, bool outcome) {
    llvm::SaveAndRestore facts(emitter_.known.facts);
    emitter_.known.assume(condition, outcome);
    return edgeTo(target);
  };
  BasicBlock* trueTarget = edge(*ifTrue, true);
  llvm::BranchInst* branch = emitter_.branch(condition, trueTarget, edge(*ifFalse, false), Odds::Unknown);
  if (auto weights = expectations_.weightsAt(instruction_.bci, 2); !weights.empty())
    llvm::setBranchWeights(*branch, {weights[jumpsIfTrue], weights[!jumpsIfTrue]}, /*IsExpected=*/false);
}

void MethodTranslator::switchOn(Value* key) {
  if (auto* constant = llvm::dyn_cast<llvm::ConstantInt>(key)) {
    unsigned target = instruction_.target;
    for (unsigned number = 0; number < instruction_.caseCount; ++number)
      if (SwitchCase option = instruction_.switchCase(number); option.key == constant->getSExtValue())
        target = option.target;
    jumpTo(successor(target));
    return;
  }
  llvm::SwitchInst* instruction = emitter_.CreateSwitch(key, edgeTo(successor(instruction_.target)));
  auto weights = expectations_.weightsAt(instruction_.bci, 1 + instruction_.caseCount);
  for (unsigned number = 0; number < instruction_.caseCount; ++number) {
    SwitchCase option = instruction_.switchCase(number);
    bool isDefault = option.target == instruction_.target;
    if (!isDefault) instruction->addCase(emitter_.getInt32(option.key), edgeTo(successor(option.target)));
    if (weights.empty()) continue;
    uint32_t& weight = weights[isDefault ? 0 : instruction->getNumCases()];
    weight = isDefault ? std::max(weight, weights[1 + number]) : weights[1 + number];
  }
  if (!weights.empty())
    llvm::setBranchWeights(*instruction, ArrayRef(weights).take_front(1 + instruction->getNumCases()),
                           /*IsExpected=*/false);
  emitter_.ClearInsertionPoint();
}

void MethodTranslator::returnFromMethod(Value* result) {
  llvm::SaveAndRestore handlers(handlersApply_, false);
  // Final fields are set before the caller can publish the object (JLS §17.5). A real return already sees to that.
  if (caller_ && setsOtherFinalField_)
    emitter_.CreateFence(llvm::AtomicOrdering::Release);
  else if (caller_ && setsOwnFinalField_)
    freeze(emitter_, receiver_);
  llvm::SaveAndRestore<Value*> locked(lockedObject_);
  if (Value* object = std::exchange(lockedObject_, nullptr)) unlock(emitter_, object);
  deliverResult(result);
}

void MethodTranslator::deliverResult(Value* result) {
  if (caller_) {
    returns_.jump(result);
    return;
  }
  if (emitter_.unit.request.osrBci >= 0) result = result ? emitter_.toBits(result) : emitter_.getInt64(0);
  if (result)
    emitter_.CreateRet(result);
  else
    emitter_.CreateRetVoid();
  emitter_.ClearInsertionPoint();
}

void MethodTranslator::nameLocal(Value* value, unsigned slot, unsigned bci) {
  if (!emitter_.unit.request.isInspected || !value || llvm::isa<llvm::Constant>(value)) return;
  // The compiled method's own locals win over the names of fields and of inlined methods' locals.
  if (caller_ ? value->hasName() : !namedLocals_.insert(value).second) return;
  std::string_view name = localNameOf(method_, slot, bci);
  if (name.empty() && slot == 0 && !method_->isStatic()) name = "this";
  if (name.empty() && value->hasName()) return;
  // The dot keeps LLVM's numbering of later versions apart from the slot's number.
  value->setName(name.empty() ? concat("local", slot, '.') : std::string(name));
}

void MethodTranslator::push(Value* value) {
  if (!value) return;
  stack_[depth_++] = value;
  if (takesTwoSlots(value)) stack_[depth_++] = nullptr;
}

Value* MethodTranslator::pop() {
  Value* value = stack_[--depth_];
  return value ? value : stack_[--depth_];
}

Merge::Values MethodTranslator::pop(size_t count) {
  Merge::Values values(count);
  for (Value*& value : llvm::reverse(values)) value = pop();
  return values;
}

} // namespace jaot::codegen
