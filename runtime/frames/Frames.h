// The records of a thread's Java frames, chained from Thread::topFrame.
//
// Compiled frames have no record each. A run of them ends in an ExitFrame, from which frame pointers lead
// through the run to whatever called it.
//
// The records on the native stack also say which of its C++ frames can hold references: see StackRoots.h.
#pragma once

#include "runtime/code/CompiledCode.h"
#include "runtime/threads/Thread.h"

namespace jaot {

struct FrameRecord {
  enum class Kind : uint8_t {
    Exit,
    Interpreted,
    Native,
    /// No frame: the runtime calls Java code here.
    Entry,
    /// No frame: the interpreter's handlers run below this.
    Interpreter,
  };
  FrameRecord* caller;
  Kind kind;
  /// How many of its innermost frames go on in another tier, and show in stack traces there.
  uint8_t replacedFrames = 0;
  /// An exit that has `processor::pollRegistersOf`.
  bool isPoll = false;
  /// Of an interpreted frame: whether a debugger has seen it before, and whether one waits for its end.
  bool isAnnounced = false, isAwaited = false;
};

/// A frame of JVMS §2.6, on the thread's interpreter stack. Its locals lie below it, starting where the caller
/// pushed the arguments, and its operand stack lies above it.
struct InterpretedFrame : FrameRecord {
  /// What a synchronized method has locked.
  Ref lock;
  MetaPtr<Method> method;
  /// What the frame runs, which need not stay the method's body.
  MetaPtr<const MethodBody> body;
  // Copies from the body, which save the interpreter a load.
  MetaPtr<MethodData> data;
  MetaPtr<RuntimePool> constants;
  Slot* locals;
  /// Where the interpreted caller goes on; null if the caller is C++ or compiled code.
  const uint8_t* returnAddress;
  /// The instruction and the top operand, as of the last call or safepoint.
  const uint8_t* pc;
  Slot* sp;

  /// The slot under the first operand. It takes the cached top while the stack is empty.
  Slot* stackBottom() { return reinterpret_cast<Slot*>(this + 1); }
  /// Past the bottom slot, the operands and a call site's appendix.
  static Slot* endFor(Slot* locals, const Code& code) {
    return locals + code.maxLocals + sizeof(InterpretedFrame) / sizeof(Slot) + code.maxStack + 2;
  }
  unsigned bci() const { return pc - body->code.bytecode; }
};

/// The first slot that the frames from `top` down do not use.
inline Slot* freeInterpreterStack(FrameRecord* top, Slot* base) {
  while (top && top->kind != FrameRecord::Kind::Interpreted) top = top->caller;
  return top ? static_cast<InterpretedFrame*>(top)->sp + 1 : base;
}

struct NativeFrame : FrameRecord {
  Method* method;
  /// Null if the objects among them lie below `stackPointer` instead.
  const Slot* arguments;
  /// What a synchronized method has locked.
  Object* lock;
  /// Where the frames of the method's implementation start.
  const void* stackPointer;
};

/// Pushed by the stub through which compiled code calls the runtime or the interpreter.
struct ExitFrame : FrameRecord {
  CalleeSavedRegisters registers;
  FrameLink link;
};

struct Continuation {
  uintptr_t pc, stackPointer;
};

/// Unwinds compiled frames for the pending exception, to a landing pad or to the caller of the whole run.
/// The exit's registers and `link.callerLink` become those to go on with.
Continuation unwind(ExitFrame* exit);

} // namespace jaot
