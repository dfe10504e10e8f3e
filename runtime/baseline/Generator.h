// The pass over one method. Generator.cpp has its blocks, entries and exits; Instructions.cpp, Objects.cpp and
// Calls.cpp have the instructions.
#pragma once

#include "frontend/analysis/ControlFlow.h"
#include "runtime/baseline/Baseline.h"
#include "runtime/baseline/Frame.h"
#include "runtime/linking/Resolution.h"
#include "runtime/model/Profile.h"

#include <functional>

namespace jaot::baseline {

/// A call that may be a safepoint.
struct Site {
  uint32_t returnOffset;
  std::optional<Label> landing;
  uint16_t bci;
  /// How many slots of the operand stack are live.
  uint16_t depth;
};

class Generator {
public:
  /// The text of the code is added to `listing`, if there is one.
  Generator(const Request& request, const ControlFlow& flow, Listing* listing);

  /// Gives the size of the code.
  Checked<uint32_t> generate();

  const Assembler& assembler() const { return out_; }
  const Frame& frame() const { return frame_; }
  /// Null unless the code is debuggable.
  bool* withdrawnFlag() const { return withdrawnFlag_; }
  std::span<const Site> sites() const { return sites_; }
  std::span<const LoopEntry> loopEntries() const { return loopEntries_; }

private:
  using Arguments = std::initializer_list<Argument>;

  struct SlowPath {
    Label start;
    std::optional<Label> landing;
    unsigned bci, depth;
    std::function<void()> emit;
  };

  // Generator.cpp
  void emitPrologue();
  void emitBlock(const BytecodeBlock& block);
  void emitLoopHeader();
  void emitDebuggerTest();
  void emitLoopEntry(const BytecodeBlock& block);
  void emitReturn(Operand result);
  void emitUnlock();
  std::optional<Label> landingFor(const BytecodeBlock& block);
  void emitDispatch(const BytecodeBlock& block);
  void emitRethrow();
  /// Flushed operands go to the block.
  Label edgeTo(unsigned block);
  Label edgeToOffset(unsigned bci) { return edgeTo(flow_.successorAt(*block_, bci).index); }
  void jumpTo(unsigned block);
  /// Code that follows the method's blocks. It has the present position, and finds the stack flushed.
  Label slowPath(std::function<void()> emit);
  /// A slow path that calls the runtime, takes its result if asked to, and comes back to the label.
  Label slowCall(Label resume, Entrypoint entrypoint, std::optional<Operand> argument = {},
                 std::optional<Register> result = {});
  /// A slow path that throws, and so needs no operand flushed.
  Label thrower(Entrypoint entrypoint, std::optional<Operand> first = {}, std::optional<Operand> second = {});
  void callRuntime(Entrypoint entrypoint, Arguments arguments);
  void recordSite();
  Operand pointerTo(Address address);
  /// Takes what the last call returned.
  void pushResult(BasicType type, bool isNonNull = false);
  /// The same where it returned a Slot's bits.
  void pushSlotResult(BasicType type);
  void count(const uint32_t& counter);
  void countOutcome(unsigned outcome);
  void listAs(std::string_view heading);

  // Instructions.cpp
  void emitInstruction();
  void loadConstant();
  void pushObject(const Root& root);
  void operate(Operation operation, BasicType type);
  void negate(BasicType type);
  void convert(BasicType from, BasicType to);
  Operand narrow(Operand value, BasicType type);
  void compareNumbers(BasicType type, int unordered);
  void compareAndBranch(Opcode opcode);
  void branch(Condition condition, const Operand& left, const Operand& right);
  void switchOnKey();
  void searchCases(Register key, unsigned first, unsigned end, std::span<const Label> outcomes);

  // Objects.cpp
  /// Has the runtime resolve the instruction and carry it out, on the flushed operands.
  void executeUnlinked();
  void requireNonNull(const Operand& reference, const Operand& copy);
  Register popNonNull();
  void requireInitialized(Class* klass);
  void accessField(Use use);
  void storeValue(Address address, Operand value, BasicType type);
  Address popElement(BasicType type);
  void storeElement(BasicType type);
  void requireStorable(Register array, Register value);
  void findInterfaceEntry(Register entry, Register klass, const Class* interface);
  /// Changes `scratch`.
  void branchUnlessSubtype(Register klass, const Class* wanted, Register scratch, Label label);
  void testType(bool isCast);
  void newInstance();
  void newArray(Class* arrayClass);
  void lockOrUnlock(Entrypoint entrypoint);

  // Calls.cpp
  void invoke(Use use);
  void invokeDynamic();
  void invokeUnlinked();
  void invokeSite(const CallSite& site);
  void invokeThroughHandle(Method* linker);
  void constructObject();
  Operand selectTarget(const CallTarget& target);
  void profileReceiver(Register klass, Register selected);
  /// Pops the arguments that the instruction's descriptor has, and passes the appendix after them.
  void callMethod(const Operand& method, std::optional<Operand> appendix = {});
  unsigned argumentSlots() const;

  const Request& request_;
  Method* method_;
  Class* holder_;
  Profile* profile_;
  const ControlFlow& flow_;
  Listing* listing_;
  Assembler out_;
  Frame frame_;
  /// Whether local 0 is always the receiver.
  bool keepsReceiver_;
  bool makesCalls_ = false;
  bool* withdrawnFlag_ = nullptr;

  struct BlockStart {
    Label label;
    unsigned depth;
    /// On all the edges so far.
    uint64_t nonNullLocals = UINT64_MAX;
  };
  std::vector<BlockStart> starts_;
  std::vector<SlowPath> slowPaths_;
  std::vector<Site> sites_;
  std::vector<LoopEntry> loopEntries_;
  std::vector<Argument> arguments_;
  /// Where an exception lands if only the method's lock concerns it.
  std::optional<Label> unlockPad_;
  /// The newest landing pad for handlers, and a block that has those.
  std::pair<const BytecodeBlock*, Label> lastPad_{};

  const BytecodeBlock* block_ = nullptr;
  Instruction instruction_;
  std::optional<Label> landing_;
};

} // namespace jaot::baseline
