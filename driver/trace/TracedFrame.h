#pragma once

#include "driver/trace/Events.h"
#include "frontend/bytecode/StackEffect.h"
#include "runtime/frames/Frames.h"

namespace jaot::trace {

/// What a trace must know of a frame beyond what the interpreter does. Slots hold bare bits, so it follows their kinds
/// through each instruction; FrameAnalysis would not do, since it forgets the locals that are dead.
class TracedFrame {
public:
  /// At the frame's first instruction.
  explicit TracedFrame(InterpretedFrame& frame);

  InterpretedFrame& frame() const { return *frame_; }
  /// The instruction of the last `step`.
  const Instruction& instruction() const { return instruction_; }

  /// Describes the frame before the instruction that it has come to.
  Step step();
  /// The next step is a handler's first.
  void catchException();

  /// Describes what the instruction has resolved since the last call.
  std::vector<std::string> takeResolutions();
  /// Describes how the invoke instruction came to its callee. `arguments` is where they start on the operand stack.
  std::string dispatchText(const Method* callee, const Slot* arguments) const;

private:
  void completeInstruction();
  /// Notes a constant-pool entry, and the class that it names, if they have yet to be resolved.
  void expectResolution(unsigned index);
  bool isCallSiteLinked() const;

  InterpretedFrame* frame_;
  Instruction instruction_;
  /// As in FrameKinds, a long or double has its kind in its lower slot.
  std::vector<SlotKind> locals_, stack_;
  std::vector<unsigned> unresolved_;
  bool awaitsCallSite_ = false;
};

} // namespace jaot::trace
