// Translates one method's bytecode, as the function itself or inlined in it.
//
// SSA form is built directly. The frame's slots hold IR values, and blocks are translated in reverse post-order, so
// that all but a loop's back edges are known on entry; a loop's header gets a phi for each live local that the loop
// writes. A block that only folded branches lead to is never translated. This is what lets a constant method handle
// collapse to its target before LLVM sees any of it.
#pragma once

#include "codegen/translate/BlockOrder.h"
#include "codegen/translate/Emitter.h"
#include "codegen/translate/Expectations.h"
#include "codegen/translate/Inlining.h"
#include "codegen/translate/Merge.h"
#include "runtime/linking/Resolution.h"

namespace jaot::codegen {

/// What the loaded hierarchy says of a type test.
struct ProvenType {
  /// The one class whose instances pass, or null if none does.
  Class* sole;
  /// Whether the object's declared type decides the test.
  bool isSettled = false;
};

class MethodTranslator final : public Activation {
public:
  /// `entry` is the first block, or the loop header that on-stack replacement enters at.
  MethodTranslator(Emitter& emitter, Inliner& inliner, Method* method, const FrameAnalysis& analysis,
                   const BytecodeBlock& entry, MethodTranslator* caller);
  ~MethodTranslator();
  MethodTranslator(const MethodTranslator&) = delete;
  MethodTranslator& operator=(const MethodTranslator&) = delete;

  /// An inlined method gives its result, and leaves the emitter unreachable if it never returns.
  Value* translate(ArrayRef<Value*> arguments);
  /// Takes the locals from an interpreted frame's slots.
  void translateFromLoop(Value* slots);

  Position position() override;
  BasicBlock* landingPad() override;
  bool skipThrow(Entrypoint thrower) override;

  Method* method() const { return method_; }
  MethodTranslator* caller() const { return caller_; }
  /// How many loops the present instruction is in, those of the callers included.
  unsigned loopDepth() const;
  /// Whether the present instruction, or the call that it is inlined at, leads straight to a throw.
  bool isOnThrowPath() const;
  /// How often the present call runs, where the compiled method's busiest instruction has 1. Nothing without a profile.
  std::optional<float> callFrequency() const;

private:
  /// The choice among one list of handlers. Its variables are the locals, then the exception.
  struct Dispatch {
    ArrayRef<HandlerEdge> handlers;
    Merge merge;
    /// The latest landing pad, which serves for as long as the locals that it passes on stay the same.
    BasicBlock* pad = nullptr;
    Merge::Values padValues;
  };

  // MethodTranslator.cpp: blocks and frames.
  void translateBlocks();
  void enterBlock(const BytecodeBlock& block);
  void translateBlock(const BytecodeBlock& block);
  Merge::Values valuesFor(const BytecodeBlock& target, ArrayRef<Value*> locals, ArrayRef<Value*> stack) const;
  Merge::Values valuesFor(const BytecodeBlock& target) const { return valuesFor(target, locals_, stack()); }
  void jumpTo(const BytecodeBlock& target);
  BasicBlock* edgeTo(const BytecodeBlock& target);
  const BytecodeBlock& successor(unsigned bci) const { return analysis_.successorAt(*block_, bci); }
  void branchIf(Value* condition, bool jumpsIfTrue = true);
  void switchOn(Value* key);
  void returnFromMethod(Value* result);
  void deliverResult(Value* result);
  void nameLocal(Value* value, unsigned slot, unsigned bci);

  /// A long or double is in the lower of its two slots, and the other is null.
  ArrayRef<Value*> stack() const { return ArrayRef(stack_).take_front(depth_); }
  void push(Value* value);
  Value* pop();
  Merge::Values pop(size_t count);

  // Unwinding.cpp: exceptions.
  bool hasHandlers() const { return handlersApply_ && !block_->handlers.empty(); }
  Dispatch& currentDispatch();
  Merge::Values dispatchValues(Value* exception) const;
  BasicBlock* makePad(unsigned bci, FunctionRef<void(Value*)> deliver);
  bool ignoresException(const BytecodeBlock& handler) const;
  void throwFromHere(Value* exception);
  void emitDispatches(const BytecodeBlock* handler);
  void emitDispatch(Dispatch& dispatch);
  Value* isCaught(Value* exception, unsigned catchType);
  void emitUnlockOnThrow();

  // Deoptimization.cpp: exits to the interpreter, which runs the present instruction again.
  enum class Extent : uint8_t { InnermostFrame, AllFrames };
  bool maySpeculate() const;
  /// `guess` is what the code takes for granted by having no more than that here.
  void exitToInterpreter(const Twine& guess = "this is never reached");
  /// For code that belongs to an instruction other than the one that was translated last.
  void moveTo(unsigned bci);
  void deoptimize(Extent extent);
  void appendFrameState(Merge::Values& state, ArrayRef<Value*> stack, ArrayRef<Value*> held) const;

  // Assumptions.cpp. What gives null or nothing has assumed nothing.
  bool mayAssumeAbout(const Class* klass, Value* object) const;
  bool needsTest(Value* object) const;
  /// With an object, only if the assumptions might not hold for that.
  void exitIfWithdrawn(Value* object = nullptr);
  Method* provenTarget(Method* resolved, ArrayRef<Value*> arguments);
  Value* callProven(Method* target, Class* required, ArrayRef<Value*> arguments);
  std::optional<Class*> assumeConcreteClass(Class* klass, Value* object);
  std::optional<ProvenType> proveType(Value* reference, Class* klass);
  std::optional<ProvenType> proveTypeIfCheaper(Value* reference, Class* klass);
  Value* hasProvenType(Value* object, ProvenType type);
  Value* assumeCallSiteTarget(Value* site, const Field* field);
  void testAtLoopHeader();
  /// The call's translation began in this block.
  void testAfterCall(BasicBlock* before);
  void dropTestsOfSimpleLoops();

  // AdoptionTests.cpp. They emit nothing in any other class. The indices are those of resolved entries in the pool.
  Value* isResolvedTo(unsigned index, Value* expected);
  Value* isAdoptedByOwnLoader(Class* klass);
  Value* isClassAsInBuild(unsigned index);
  void exitUnlessConfirmed(Value* isConfirmed, void* subject = nullptr);
  void confirmClass(unsigned index);
  void confirmMember(const MemberInfo& member, Class* declarer);
  void confirmCallSite();

  // HeldLocals.cpp: see CompileRequest::holdsLocals.
  void holdInLocal(Value* value);
  Value* releaseLocal(unsigned slot);
  Merge::Values releaseHeldLocals();
  void dropNeedlessReleases();

  // Instructions.cpp
  void translateInstruction();
  void storeLocal(Value* value);
  void shuffleStack();
  void compareAndBranch(Opcode opcode);
  void compareNumbers(Opcode opcode);
  void loadConstant();
  void storeElement(BasicType type);
  void accessField(Use use);
  void testType(Opcode opcode);
  void allocate(Opcode opcode);
  bool hasNeverRun() const;

  // Calls.cpp
  void invoke(Use use);
  void invokeDynamic();
  void invokePolymorphic();
  Value* callSite(Value* site, Merge::Values arguments, std::string_view descriptor);
  Value* callSite(const CallSite& site, Merge::Values arguments);
  Value* callVirtual(Method* resolved, Class* required, ArrayRef<Value*> arguments, ExpectedReceivers expected = {});
  Value* callExpected(Method* resolved, ArrayRef<Value*> arguments, ArrayRef<Class*> classes, bool areMost,
                      FunctionRef<Value*()> otherwise);
  Value* callSelected(Method* resolved, Class* required, ArrayRef<Value*> arguments, Method* guess);
  Value* callMethod(Method* target, ArrayRef<Value*> arguments);
  Value* callThroughHandle(Method* linker, ArrayRef<Value*> arguments);

  Emitter& emitter_;
  Inliner& inliner_;
  Method* method_;
  const FrameAnalysis& analysis_;
  BlockOrder order_;
  Expectations expectations_;
  MethodTranslator* caller_;
  Position callerPosition_;

  /// By the index of the block.
  std::vector<Merge> merges_;
  std::deque<Dispatch> dispatches_;
  Merge returns_, unlockOnThrow_;
  BasicBlock* unlockPad_ = nullptr;
  /// What a synchronized method holds, for as long as it has to release it.
  Value* lockedObject_ = nullptr;
  Facts entryFacts_;
  llvm::SmallSetVector<unsigned, 8> heldLocals_;
  struct LoopTest {
    llvm::BranchInst* branch;
    /// Why it may be wanted: to move to better code, or because the loop may have inlined something.
    bool couldMove, couldGoStale;
  };
  llvm::SmallVector<LoopTest> optionalLoopTests_;
  /// During an exit: the method that gets what the interpreter throws, or null if that leaves the function.
  std::optional<MethodTranslator*> catcherOfExit_;
  /// Null in a static method.
  Value* receiver_ = nullptr;
  /// Old class files may set the final fields of any instance of their class.
  bool setsOwnFinalField_ = false, setsOtherFinalField_ = false;
  llvm::SmallPtrSet<const Value*, 8> namedLocals_;

  const BytecodeBlock* block_;
  /// False where what is thrown bypasses this method's handlers.
  bool handlersApply_ = false;
  Instruction instruction_;
  /// Popping leaves the values in place, so that an instruction can still exit with the stack that it began with.
  Merge::Values locals_, stack_;
  size_t depth_ = 0, depthBefore_ = 0;
};

/// Calls a method through its entry, whatever it is. The result is null for void.
Value* callEntry(Emitter& emitter, Method* target, ArrayRef<Value*> arguments);

} // namespace jaot::codegen
