// An IR builder that knows about Java's values, checks and calls.
#pragma once

#include "codegen/translate/Knowledge.h"

namespace jaot::codegen {

/// The method whose instruction is being translated.
class Activation {
public:
  virtual Position position() = 0;
  /// Where an exception thrown now lands; null if it leaves the function.
  virtual BasicBlock* landingPad() = 0;
  /// Jumps to the handler of what this entrypoint throws, if that is in this function and never looks at the exception.
  virtual bool skipThrow(Entrypoint /*thrower*/) { return false; }

protected:
  ~Activation() = default;
};

enum class Odds : uint8_t { Unknown, Likely, Unlikely };

/// After an instruction that does not complete, there is no insertion point and the emitter is not `isReachable`.
/// Checks never cause that, even when they must fail; only calls that are inlined, and exits, do.
class Emitter : public llvm::IRBuilder<> {
public:
  explicit Emitter(Unit& unit);

  Unit& unit;
  Knowledge known;
  Activation* activation = nullptr;
  /// The remark that calls now belong to, counted from 1; 0 for none. See RemarkScope.
  unsigned openRemark = 0;

  bool isHot() const { return unit.request.tier == Tier::Hot; }
  bool isReachable() const { return GetInsertBlock(); }

  llvm::Constant* null() { return unit.symbols.object(nullptr); }
  llvm::Constant* constant(Slot value, BasicType type);
  /// Classes and methods are values of type i32, as they are in memory.
  template <class T> llvm::Constant* metadata(const T* address) {
    return llvm::ConstantExpr::getPtrToInt(unit.symbols.of(address), getInt32Ty());
  }
  Value* pointerTo(Value* metadata);
  /// Between a value and a Slot's bits.
  Value* toBits(Value* value);
  Value* fromBits(Value* bits, BasicType type);
  /// Stack memory for 64-bit slots, shared by all that ask: it holds its contents for one call, and no
  /// reference once that reaches a safepoint.
  Value* scratch(unsigned slots);

  Value* isNull(Value* reference);
  Value* isNonNull(Value* reference);
  Value* isSame(Value* first, Value* second);
  Value* widen(Value* condition) { return known.describeBoolean(CreateZExt(condition, getInt32Ty())); }

  BasicBlock* newBlock(const Twine& name) { return BasicBlock::Create(getContext(), name); }
  void startBlock(BasicBlock* block, bool isCold = false);
  llvm::BranchInst* branch(Value* condition, BasicBlock* ifTrue, BasicBlock* ifFalse, Odds odds);
  void endUnreachable();

  /// Emits `slowPath`, out of line, for when the condition is false. If that completes it rejoins.
  void unless(Value* condition, const Twine& name, FunctionRef<void()> slowPath);
  /// Emits two alternatives, and merges their results, which are null for none.
  Value* choose(Value* condition, const Twine& name, Odds odds, FunctionRef<Value*()> ifTrue,
                FunctionRef<Value*()> ifFalse);
  void when(Value* condition, const Twine& name, FunctionRef<void()> body);
  /// Calls an entrypoint unless the condition is true.
  void require(Value* condition, const Twine& name, Entrypoint otherwise, ArrayRef<Value*> arguments = {});
  void requireNonNull(Value* reference);

  /// Gives the instructions that follow the present position, if the method is being inspected.
  void markPosition();
  /// A call at the present position; an invoke if it may throw to a handler.
  llvm::CallBase* call(llvm::FunctionCallee callee, ArrayRef<Value*> arguments);
  /// Metadata arguments may be i32. A call that never returns ends the block.
  Value* callRuntime(Entrypoint entrypoint, ArrayRef<Value*> arguments = {});

  /// A tag for type-based alias analysis: accesses with different names never overlap.
  llvm::MDNode* aliasTag(const Twine& name);

  /// Removes a branch whose condition is a call, and whose first target is a block that returns.
  void dropExit(llvm::BranchInst* branch);

  /// Moves cold blocks to the end, and removes the instructions that folding has left unused.
  void finish();

private:
  std::vector<BasicBlock*> coldBlocks_;
  llvm::AllocaInst* scratch_ = nullptr;
  llvm::StringMap<llvm::MDNode*> aliasTags_;
};

} // namespace jaot::codegen
