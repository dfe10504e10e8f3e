// What on a stack may refer to an object.
//
// No word's type is known, so the collector pins whatever one seems to point to. But a dead word must not count, or an
// object that the program has let go of would stay. So a stack is read in three ways:
//
//   - Of a Java frame, only what is live: an interpreted frame's slots, and what a compiled frame's LiveMaps name.
//   - Of the runtime's frames, every word. They reach from the top of the stack, or from an Entry record, to the next
//     record. The stubs that call the runtime clear the registers and the stack that those frames inherit.
//   - Of the C++ that carries a call from one Java frame to another, nothing. So that must hold no reference while the
//     callee runs.
#pragma once

#include "runtime/frames/Frames.h"
#include "runtime/threads/Thread.h"

namespace jaot {

struct CodePosition;
struct CompiledCode;

/// The stack of a stopped thread, or one that no thread is running on.
struct StoppedStack {
  /// The part of the native stack that is in use.
  const void *top, *base;
  const FrameRecord* topFrame;
  /// How far a packed fiber's frames lie from the addresses that they hold.
  ptrdiff_t displacement = 0;
};

class StackVisitor {
public:
  /// Each may be an address in an object, or hold a compressed reference in either half.
  virtual void visitWords(std::span<const uint64_t> /*words*/) {}
  /// It may be a compressed reference.
  virtual void visitCell(uint32_t /*bits*/) {}
  /// It may be the address of the class of an object that compiled code has otherwise finished with.
  virtual void visitMetadata(uint32_t /*bits*/) {}
  /// One of these is told of each frame.
  virtual void visitMethod(const Method* /*method*/) {}
  virtual void visitCode(const CompiledCode* /*code*/) {}
  /// These two follow them, and come before the frame's values. `skipped` is how many of the site's innermost frames go
  /// on in another tier.
  virtual void visitInterpreted(InterpretedFrame& /*frame*/, Slot* /*locals*/) {}
  virtual void visitCompiled(const CodePosition& /*position*/, unsigned /*skipped*/, const FrameLink* /*frame*/) {}
  /// For a frame that has handed all its methods to the interpreter, and will only return.
  virtual void visitExitedCode(const CompiledCode* /*code*/) {}

protected:
  ~StackVisitor() = default;
};

void scanStack(const StoppedStack& stack, StackVisitor& visitor);

} // namespace jaot
