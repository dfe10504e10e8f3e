// The abstract interpreter: the kind and liveness of every local and stack slot at every instruction. It needs no
// StackMapTable and loads no class.
#pragma once

#include "frontend/analysis/ControlFlow.h"
#include "frontend/bytecode/StackEffect.h"

namespace jaot {

/// A frame before an instruction. A long or double has its kind in the lower of its two slots, and the other is
/// Unusable. So is a local that is dead: the others are exactly those that some path may still read.
struct FrameKinds {
  std::vector<SlotKind> locals, stack;
};

class FrameAnalysis : public ControlFlow {
public:
  /// Expects a method with code. Fails as ControlFlow does, or where the kinds do not agree.
  static Checked<FrameAnalysis> run(const ConstantPool& pool, const MethodInfo& method);

  /// A handler's stack holds the exception.
  const FrameKinds& entryFrame(const BytecodeBlock& block) const { return entryFrames_[block.index]; }
  /// The frame before one of the block's instructions. Takes time in proportion to the block's length.
  FrameKinds frameAt(const BytecodeBlock& block, unsigned bci) const;
  /// Which locals are live before one of the block's instructions, by their lower slot.
  std::vector<bool> liveLocalsAt(const BytecodeBlock& block, unsigned bci) const;

private:
  Checked<> inferKinds(const MethodInfo& method);
  void forgetDeadLocals();

  ConstantPool pool_;
  Code code_;
  std::vector<FrameKinds> entryFrames_;
};

} // namespace jaot
