// Exits to the interpreter, which finishes the innermost method or all of them. See runtime/code/FrameState.h.
#include "codegen/translate/MethodTranslator.h"
#include "codegen/translate/RemarkScope.h"
#include "runtime/code/FrameState.h"
#include "runtime/execution/Jit.h"

namespace jaot::codegen {

bool MethodTranslator::maySpeculate() const {
  return emitter_.unit.request.speculate && !jit::hasExitedAt(method_, instruction_.bci);
}

void MethodTranslator::exitToInterpreter(const Twine& guess) {
  remarkAssumption(emitter_, guess, /*isTested=*/true);
  // A path that came back, having run unknown code, would cost what is known of the result, of memory and of new
  // objects.
  deoptimize(emitter_.unit.request.speculate ? Extent::AllFrames : Extent::InnermostFrame);
}

/// A long or double goes in the upper of its two slots. Null stands for a slot that need not be written.
void MethodTranslator::appendFrameState(Merge::Values& state, ArrayRef<Value*> stack, ArrayRef<Value*> held) const {
  auto inUpperSlots = [](Merge::Values values) {
    for (size_t slot = 0; slot < values.size(); ++slot)
      if (values[slot] && takesTwoSlots(values[slot])) std::swap(values[slot], values[slot + 1]), ++slot;
    return values;
  };
  std::vector<bool> isLive = analysis_.liveLocalsAt(*block_, instruction_.bci);
  Merge::Values locals(locals_.size());
  for (auto [slot, value] : llvm::enumerate(locals_))
    if (isLive[slot]) locals[slot] = value;
  locals = inUpperSlots(std::move(locals));
  for (auto [local, object] : llvm::zip(locals, held))
    if (!local) local = object;

  FrameHeader header{.holdsLock = lockedObject_ != nullptr, .stackDepth = stack.size()};
  for (unsigned slot = 0; slot < std::min<size_t>(locals.size(), FrameHeader::kMaskedLocals); ++slot)
    if (locals[slot]) header.presentLocals |= uint64_t{1} << slot;
  state.push_back(emitter_.getInt64(std::bit_cast<uint64_t>(header)));
  // Garbage in a local could keep an object alive.
  for (unsigned slot = 0; slot < locals.size(); ++slot)
    if (header.hasLocal(slot)) state.push_back(locals[slot] ? locals[slot] : emitter_.getInt64(0));
  llvm::append_range(state, inUpperSlots(Merge::Values(stack)));
  if (lockedObject_) state.push_back(lockedObject_);
}

void MethodTranslator::deoptimize(Extent extent) {
  llvm::SmallVector<MethodTranslator*> frames{this};
  while (extent == Extent::AllFrames && frames.back()->caller_) frames.push_back(frames.back()->caller_);
  MethodTranslator* outermost = frames.back();

  Merge::Values state;
  for (MethodTranslator* frame : llvm::reverse(frames))
    frame->appendFrameState(state, frame == this ? ArrayRef(stack_).take_front(depthBefore_) : frame->stack(),
                            frame->releaseHeldLocals());
  Value* slots = emitter_.scratch(state.size());
  for (auto [slot, value] : llvm::enumerate(state))
    if (value) emitter_.CreateStore(value, emitter_.CreateConstInBoundsGEP1_64(emitter_.getInt64Ty(), slots, slot));

  // The interpreter runs these frames' handlers and releases their locks.
  llvm::SaveAndRestore<std::optional<MethodTranslator*>> catcher(catcherOfExit_, outermost->caller_);
  Value* bits = emitter_.callRuntime(Entrypoint::resumeInInterpreter, {slots, emitter_.getInt32(frames.size())});
  if (!outermost->caller_)
    llvm::cast<llvm::CallBase>(bits)->addFnAttr(llvm::Attribute::get(emitter_.getContext(), kFinalExitAttribute));
  // The interpreter has left these frames' synchronized blocks.
  emitter_.known.facts.forget(Fact::Kind::Locked);
  outermost->deliverResult(emitter_.fromBits(bits, outermost->method_->returnType));
}

} // namespace jaot::codegen
