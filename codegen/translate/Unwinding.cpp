// Exceptions.
//
// A landing pad takes the exception out of the thread, so that from there on it is an ordinary value. It then goes by
// plain jumps through the handlers of each inlined method, and the unlocking of each synchronized one, and is thrown
// again only if it leaves the function.
#include "codegen/translate/Memory.h"
#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/Objects.h"
#include "codegen/translate/TypeTests.h"
#include "runtime/java/Known.h"
#include "runtime/linking/Adoption.h"
#include "runtime/threads/Thread.h"

namespace jaot::codegen {
namespace {

/// Null unless the entrypoint stands for a failed check, whose exception is made without running Java code.
Class* exceptionOf(Entrypoint thrower) {
  auto named = [](std::string_view name) { return findLoadedClass(bootLoader(), name); };
  switch (thrower) {
  case Entrypoint::throwNullPointer: return named("java/lang/NullPointerException");
  case Entrypoint::throwDivisionByZero: return named("java/lang/ArithmeticException");
  case Entrypoint::throwIndexOutOfBounds: return named("java/lang/ArrayIndexOutOfBoundsException");
  case Entrypoint::throwClassCast: return named("java/lang/ClassCastException");
  default: return nullptr;
  }
}

} // namespace

MethodTranslator::Dispatch& MethodTranslator::currentDispatch() {
  auto isSame = [](const HandlerEdge& first, const HandlerEdge& second) {
    return first.block == second.block && first.catchType == second.catchType;
  };
  for (Dispatch& dispatch : dispatches_)
    if (dispatch.merge.isWaiting() && std::ranges::equal(dispatch.handlers, block_->handlers, isSame)) return dispatch;
  return dispatches_.emplace_back(block_->handlers, Merge(emitter_, "catch"));
}

Merge::Values MethodTranslator::dispatchValues(Value* exception) const {
  Merge::Values values(locals_.size());
  for (const HandlerEdge& handler : block_->handlers)
    for (auto [slot, kind] : llvm::enumerate(analysis_.entryFrame(analysis_.blocks()[handler.block]).locals))
      if (kind != SlotKind::Unusable) values[slot] = locals_[slot];
  values.push_back(exception);
  return values;
}

BasicBlock* MethodTranslator::makePad(unsigned bci, FunctionRef<void(Value*)> deliver) {
  llvm::IRBuilderBase::InsertPointGuard insertionPoint(emitter_);
  llvm::SaveAndRestore<Activation*> activation(emitter_.activation, this);
  llvm::SaveAndRestore instruction(instruction_);
  moveTo(bci);
  // Calls share the pad, so it knows only what all of them do.
  llvm::SaveAndRestore facts(emitter_.known.facts, entryFacts_);
  BasicBlock* pad = emitter_.newBlock("pad");
  emitter_.startBlock(pad, /*isCold=*/true);
  emitter_.CreateLandingPad(llvm::Type::getTokenTy(emitter_.getContext()), 0)->setCleanup(true);
  // Volatile, because allocations set it although they claim to touch no memory.
  Value* pending = emitter_.unit.threadField(offsetof(Thread, pendingException));
  Value* exception = emitter_.CreateLoad(emitter_.unit.referenceType(), pending, /*isVolatile=*/true, "exception");
  emitter_.CreateStore(emitter_.getInt32(0), pending, /*isVolatile=*/true);
  deliver(emitter_.known.describe(exception, {.klass = known::throwable, .isNonNull = true}));
  return pad;
}

BasicBlock* MethodTranslator::landingPad() {
  if (catcherOfExit_) return *catcherOfExit_ ? (*catcherOfExit_)->landingPad() : nullptr;
  if (hasHandlers()) {
    Dispatch& dispatch = currentDispatch();
    if (Merge::Values values = dispatchValues(nullptr); !dispatch.pad || dispatch.padValues != values) {
      dispatch.pad = makePad(analysis_.blocks()[dispatch.handlers.front().block].start,
                             [&](Value* exception) { dispatch.merge.jump(dispatchValues(exception)); });
      dispatch.padValues = std::move(values);
    }
    return dispatch.pad;
  }
  if (!lockedObject_) return caller_ ? caller_->landingPad() : nullptr;
  if (!unlockPad_) unlockPad_ = makePad(/*bci=*/0, [&](Value* exception) { unlockOnThrow_.jump(exception); });
  return unlockPad_;
}

bool MethodTranslator::ignoresException(const BytecodeBlock& handler) const {
  Instruction first = decode(method_->code(), handler.start);
  if (first.generalOpcode() != Opcode::astore) return first.opcode == Opcode::pop;
  if (first.next() < handler.end) return !analysis_.liveLocalsAt(handler, first.next())[first.index];
  return analysis_.entryFrame(analysis_.successorAt(handler, handler.end)).locals[first.index] == SlotKind::Unusable;
}

bool MethodTranslator::skipThrow(Entrypoint thrower) {
  for (const HandlerEdge& handler : hasHandlers() ? ArrayRef(block_->handlers) : ArrayRef<HandlerEdge>()) {
    Class* caught = handler.catchType ? peekClass(method_->constants(), handler.catchType) : known::throwable.get();
    Class* thrown = exceptionOf(thrower);
    if (!caught || !thrown) return false;
    if (!thrown->isSubtypeOf(caught)) continue;
    const BytecodeBlock& target = analysis_.blocks()[handler.block];
    if (!ignoresException(target)) return false;
    merges_[target.index].jump(valuesFor(target, locals_, emitter_.null()));
    return true;
  }
  return caller_ && !lockedObject_ && caller_->skipThrow(thrower);
}

void MethodTranslator::throwFromHere(Value* exception) {
  MethodTranslator* catcher = this;
  while (catcher && !catcher->hasHandlers() && !catcher->lockedObject_) catcher = catcher->caller_;
  if (!catcher) {
    emitter_.callRuntime(Entrypoint::throwException, exception);
    return;
  }
  emitter_.requireNonNull(exception);
  if (catcher->hasHandlers())
    catcher->currentDispatch().merge.jump(catcher->dispatchValues(exception));
  else
    catcher->unlockOnThrow_.jump(exception);
}

/// Emits the dispatches that lead to a handler, or all that are left.
void MethodTranslator::emitDispatches(const BytecodeBlock* handler) {
  auto leadsThere = [&](const HandlerEdge& edge) { return !handler || edge.block == handler->index; };
  for (Dispatch& dispatch : dispatches_)
    if (dispatch.merge.isWaiting() && llvm::any_of(dispatch.handlers, leadsThere)) emitDispatch(dispatch);
}

void MethodTranslator::emitDispatch(Dispatch& dispatch) {
  moveTo(analysis_.blocks()[dispatch.handlers.front().block].start);
  Merge::Values locals = dispatch.merge.enter();
  Value* exception = locals.pop_back_val();
  emitter_.known.learnNonNull(exception);
  for (const HandlerEdge& handler : dispatch.handlers) {
    const BytecodeBlock& target = analysis_.blocks()[handler.block];
    moveTo(target.start);
    Merge& merge = merges_[target.index];
    Merge::Values values = valuesFor(target, locals, exception);
    Value* matches = isCaught(exception, handler.catchType);
    if (matches == emitter_.getFalse()) continue;
    if (matches == emitter_.getTrue()) {
      merge.jump(values);
      return;
    }
    BasicBlock* next = emitter_.newBlock("uncaught");
    emitter_.branch(matches, merge.edgeFrom(emitter_.GetInsertBlock(), values), next, Odds::Unknown);
    emitter_.startBlock(next, /*isCold=*/true);
  }
  throwFromHere(exception);
}

Value* MethodTranslator::isCaught(Value* exception, unsigned catchType) {
  if (!catchType) return emitter_.getTrue();
  // There is no instruction here for a failed test to hand to the interpreter.
  if (Class* klass = peekClass(method_->constants(), catchType))
    if (!awaitsAdoption(method_->holder) || isReservedForJdk(klass->name))
      return isInstanceOf(emitter_, exception, klass);
  Value* bits = emitter_.callRuntime(Entrypoint::loadConstant,
                                     {emitter_.metadata(method_->holder.get()), emitter_.getInt32(catchType)});
  Value* klass = reflectedClass(emitter_, emitter_.fromBits(bits, BasicType::Reference));
  return isSubtype(emitter_, classOf(emitter_, exception), klass);
}

void MethodTranslator::emitUnlockOnThrow() {
  Value* object = std::exchange(lockedObject_, nullptr);
  // The method's lock belongs to its start.
  moveTo(0);
  if (Value* exception = unlockOnThrow_.enterWithResult()) {
    unlock(emitter_, object);
    throwFromHere(exception);
  }
}

} // namespace jaot::codegen
