// Kinds flow forward to a fixed point and liveness flows backward; only the frames at block entries are kept.
#include "frontend/analysis/FrameAnalysis.h"

#include <algorithm>

namespace jaot {
namespace {

/// Bounds the memory for one method: its blocks, times its locals. An estimate, far above real methods.
constexpr size_t kMaxSlots = size_t{1} << 26;

/// The slots that a store overwrites. iinc overwrites none, since it needs the old value.
unsigned storedSlots(const Instruction& instruction) {
  if (!instruction.is(OpcodeInfo::kStoresLocal) || instruction.opcode == Opcode::iinc) return 0;
  std::string_view value = instruction.info().pops;
  return value == "J" || value == "D" ? 2 : 1;
}

/// The transfer function. Returns false where the instruction does not fit the frame.
bool step(const ConstantPool& pool, const Instruction& instruction, FrameKinds& frame) {
  auto& [locals, stack] = frame;
  std::optional<StackEffect> effect = stackEffect(pool, instruction);
  if (!effect || effect->poppedSlots > stack.size()) return false;
  if (instruction.is(OpcodeInfo::kShuffles)) {
    shuffle(instruction.info(), stack);
    return true;
  }
  size_t depth = stack.size() - effect->poppedSlots;
  unsigned local = instruction.index;
  if (instruction.is(OpcodeInfo::kLoadsLocal)) {
    SlotKind wanted = effect->pushed;
    if (instruction.opcode == Opcode::iinc) wanted = SlotKind::Int;
    if (instruction.opcode == Opcode::ret) wanted = SlotKind::ReturnAddress;
    if (local >= locals.size() || locals[local] != wanted) return false;
  } else if (unsigned width = storedSlots(instruction)) {
    if (local + width > locals.size()) return false;
    if (local > 0 && isTwoSlots(locals[local - 1])) locals[local - 1] = SlotKind::Unusable;
    std::copy_n(&stack[depth], width, &locals[local]);
  }
  stack.resize(depth);
  if (effect->pushed != SlotKind::Unusable) appendKind(stack, effect->pushed);
  return true;
}

/// Makes a slot unusable where the two disagree, and returns whether that changed anything.
bool mergeSlots(std::vector<SlotKind>& into, const std::vector<SlotKind>& from) {
  bool changed = false;
  for (size_t slot = 0; slot < into.size(); slot++) {
    bool conflict = into[slot] != from[slot] && into[slot] != SlotKind::Unusable;
    if (conflict) into[slot] = SlotKind::Unusable;
    changed |= conflict;
  }
  return changed;
}

/// One set of locals for each block.
class LocalSets {
public:
  LocalSets(size_t blocks, size_t locals) : width_((locals + 63) / 64), words_(blocks * width_) {}

  size_t width() const { return width_; }
  uint64_t& word(size_t block, size_t index) { return words_[block * width_ + index]; }
  bool has(size_t block, size_t local) { return word(block, local / 64) >> local % 64 & 1; }
  void add(size_t block, size_t local) { word(block, local / 64) |= uint64_t{1} << local % 64; }

private:
  size_t width_;
  std::vector<uint64_t> words_;
};

} // namespace

Checked<FrameAnalysis> FrameAnalysis::run(const ConstantPool& pool, const MethodInfo& method) {
  FrameAnalysis analysis;
  static_cast<ControlFlow&>(analysis) = TRY(build(method.code));
  if (analysis.blocks().size() * method.code.maxLocals > kMaxSlots) return Error{"too many blocks and locals"};
  analysis.pool_ = pool;
  analysis.code_ = method.code;
  TRY(analysis.inferKinds(method));
  analysis.forgetDeadLocals();
  return analysis;
}

Checked<> FrameAnalysis::inferKinds(const MethodInfo& method) {
  enum class State : uint8_t { Unreached, Changed, Done };
  std::vector<State> states(blocks().size());
  entryFrames_.resize(blocks().size());
  size_t earliestChange = 0;
  auto flowTo = [&](unsigned block, const std::vector<SlotKind>& locals, const std::vector<SlotKind>& stack) {
    FrameKinds& entry = entryFrames_[block];
    if (states[block] == State::Unreached) {
      entry = {locals, stack};
    } else {
      if (entry.stack.size() != stack.size()) return false;
      bool localsChanged = mergeSlots(entry.locals, locals), stackChanged = mergeSlots(entry.stack, stack);
      if (!localsChanged && !stackChanged) return true;
    }
    states[block] = State::Changed;
    earliestChange = std::min<size_t>(earliestChange, block);
    return true;
  };

  FrameKinds frame;
  if (!method.isStatic()) frame.locals.push_back(SlotKind::Reference);
  forEachParameter(method.descriptor,
                   [&](std::string_view type) { appendKind(frame.locals, slotKindOf(basicTypeOf(type))); });
  if (frame.locals.size() > code_.maxLocals) return Error{"the arguments do not fit in the locals"};
  frame.locals.resize(code_.maxLocals);
  flowTo(0, frame.locals, frame.stack);

  const std::vector<SlotKind> caught(code_.handlerCount ? 1 : 0, SlotKind::Reference);
  while (earliestChange < states.size()) {
    const BytecodeBlock& block = blocks()[earliestChange++];
    if (states[block.index] != State::Changed) continue;
    states[block.index] = State::Done;
    frame = entryFrame(block);
    bool agrees = true, localsChanged = true;
    for (unsigned bci = block.start; bci < block.end;) {
      if (localsChanged)
        for (HandlerEdge edge : block.handlers) agrees &= flowTo(edge.block, frame.locals, caught);
      Instruction instruction = decode(code_, bci);
      if (!step(pool_, instruction, frame) || frame.stack.size() > code_.maxStack)
        return Error{concat("the frame does not suit ", instruction.info().mnemonic, " at offset ", bci)};
      localsChanged = instruction.is(OpcodeInfo::kStoresLocal);
      bci = instruction.next();
    }
    for (unsigned successor : block.successors) agrees &= flowTo(successor, frame.locals, frame.stack);
    if (!agrees) return Error{concat("stack heights differ after offset ", block.last)};
  }
  return {};
}

void FrameAnalysis::forgetDeadLocals() {
  LocalSets live(blocks().size(), code_.maxLocals), overwritten = live;
  for (const BytecodeBlock& block : blocks()) {
    for (unsigned bci = block.start; bci < block.end;) {
      Instruction instruction = decode(code_, bci);
      if (instruction.is(OpcodeInfo::kLoadsLocal) && !overwritten.has(block.index, instruction.index))
        live.add(block.index, instruction.index);
      if (storedSlots(instruction)) overwritten.add(block.index, instruction.index);
      bci = instruction.next();
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t index = blocks().size(); index-- > 0;) {
      for (size_t at = 0; at < live.width(); at++) {
        uint64_t word = 0;
        for (unsigned successor : blocks()[index].successors) word |= live.word(successor, at);
        word &= ~overwritten.word(index, at);
        for (HandlerEdge edge : blocks()[index].handlers) word |= live.word(edge.block, at);
        changed |= hasLoops() && (word & ~live.word(index, at));
        live.word(index, at) |= word;
      }
    }
  }
  for (size_t index = 0; index < blocks().size(); index++)
    for (size_t local = 0; local < code_.maxLocals; local++)
      if (!live.has(index, local)) entryFrames_[index].locals[local] = SlotKind::Unusable;
}

std::vector<bool> FrameAnalysis::liveLocalsAt(const BytecodeBlock& block, unsigned bci) const {
  std::vector<bool> live(code_.maxLocals), overwritten(code_.maxLocals);
  while (bci < block.end) {
    Instruction instruction = decode(code_, bci);
    if (instruction.is(OpcodeInfo::kLoadsLocal) && !overwritten[instruction.index]) live[instruction.index] = true;
    if (storedSlots(instruction)) overwritten[instruction.index] = true;
    bci = instruction.next();
  }
  auto addLiveInto = [&](unsigned target, bool unlessOverwritten) {
    const std::vector<SlotKind>& locals = entryFrames_[target].locals;
    for (size_t local = 0; local < locals.size(); local++)
      if (locals[local] != SlotKind::Unusable && !(unlessOverwritten && overwritten[local])) live[local] = true;
  };
  for (unsigned successor : block.successors) addLiveInto(successor, true);
  for (HandlerEdge edge : block.handlers) addLiveInto(edge.block, false);
  return live;
}

FrameKinds FrameAnalysis::frameAt(const BytecodeBlock& block, unsigned bci) const {
  FrameKinds frame = entryFrame(block);
  if (bci == block.start) return frame;
  for (unsigned at = block.start; at < bci;) {
    Instruction instruction = decode(code_, at);
    step(pool_, instruction, frame);
    at = instruction.next();
  }
  std::vector<bool> live = liveLocalsAt(block, bci);
  for (size_t local = 0; local < live.size(); local++)
    if (!live[local]) frame.locals[local] = SlotKind::Unusable;
  return frame;
}

} // namespace jaot
