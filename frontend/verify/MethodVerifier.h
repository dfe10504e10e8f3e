// What type checking and type inference share: the static constraints, and each instruction's rule.
//
// The first failure is kept and later ones are ignored, so a rule may carry on after one and needs only to be safe.
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "frontend/verify/TypeSystem.h"

namespace jaot::verify {

struct TypeFrame {
  std::vector<Type> locals, stack;
  /// In a constructor that has not yet called another on `this`.
  bool thisIsUninitialized = false;
};

/// Appends one slot, or two.
void append(std::vector<Type>& slots, Type type);

/// Sets `isUnreadable` where the table cannot even be decoded, which rules out falling back on inference.
Checked<> checkAgainstStackMap(TypeSystem& types, const MethodInfo& method, bool& isUnreadable);
/// Is given the frames before and after an instruction; the last call has the fixed point. Observed code has been
/// verified already, perhaps by type checking, so the rules that are only for old class files do not apply to it.
using FrameObserver = FunctionRef<void(unsigned bci, const TypeFrame& before, const TypeFrame& after)>;
Checked<> inferTypes(TypeSystem& types, const MethodInfo& method, std::optional<FrameObserver> observer = {});

class MethodVerifier {
protected:
  MethodVerifier(TypeSystem& types, const MethodInfo& method, bool infers);

  // StaticConstraints.cpp
  void findInstructions();
  bool isInstruction(unsigned bci) const { return bci < code_.length && isInstruction_[bci]; }
  void checkExceptionTable();
  /// Checks all that `instruction_` must satisfy whatever the frame holds.
  void checkOperands();

  // Transfer.cpp
  /// Its locals are only the arguments.
  TypeFrame initialFrame();
  Type caughtType(ExceptionHandler entry) {
    return entry.catchType ? types_.ofClassConstant(entry.catchType) : types_.throwable;
  }
  /// Applies `instruction_`, whose operands have been checked, to `frame_`.
  void execute();
  bool callsConstructor() const {
    return instruction_.opcode == Opcode::invokespecial && pool_.member(instruction_.index).name == "<init>";
  }

  // Verifier.cpp
  [[gnu::cold]] void fail(std::string_view message, std::string_view reason = {});
  [[gnu::cold]] void failFormat(std::string_view message, bool namesMethod = true);
  bool failed() const { return failure_ || types_.loadFailed(); }
  Checked<> outcome();

  TypeSystem& types_;
  const ConstantPool& pool_;
  const MethodInfo& method_;
  const Code& code_;
  Instruction instruction_;
  TypeFrame frame_;

private:
  bool checkConstant(std::initializer_list<ConstantTag> tags);
  void checkLoadedConstant();
  void checkInvocation();
  void checkSpecialTarget(Type holder);
  void checkClassOperand();
  void checkSwitch();

  void push(Type type);
  Type popSlot();
  Type pop(Type expected);
  Type popReference();
  void failOperand(std::string_view message, Type found, std::string_view expected);
  void applyTableEffect();
  void shuffleStack();
  void loadLocal();
  void storeLocal();
  void accessArray();
  void accessField();
  void invoke();
  void invokeConstructor(Type holder, NameAndType constructor);
  void checkProtected(Type holder, NameAndType member, Type receiver);
  void leaveMethod();
  Type typeOfConstant();
  Type memberHolder() { return types_.ofClassConstant(pool_.first(instruction_.index)); }

  bool infers_;
  std::vector<bool> isInstruction_;
  std::vector<Type> arguments_;
  std::optional<Error> failure_;
};

} // namespace jaot::verify
