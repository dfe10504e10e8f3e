// One initialiser's run in a build. Each instruction is checked before it takes effect, so that all it can have changed
// when it is refused are its own classes and the objects that it made.
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/code/Debugging.h"
#include "runtime/frames/Frames.h"
#include "runtime/model/Class.h"

#include <unordered_set>

namespace jaot::early {

using ObjectSet = std::unordered_set<Object*>;

class Transaction {
public:
  /// It is `current` until it is destroyed.
  Transaction();
  ~Transaction();
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  /// The innermost, or null.
  static inline constinit Transaction* current = nullptr;
  /// The instructions that all of them have run.
  static inline constinit size_t totalSteps = 0;

  /// Begins the initialisation of the initialiser's class, or of a subtype that has no initialiser of its own.
  Result<> add(Class* klass);
  bool has(const Class* klass) const;
  /// Whether this has it, or one that this is nested in.
  bool isWithin(const Class* klass) const { return has(klass) || (outer_ && outer_->isWithin(klass)); }
  /// Ends the initialisation of those classes, or undoes it if there is a `refusal`.
  void end();

  /// Whether what this frame does is to be checked. It must be asked about each frame that runs.
  bool watches(const InterpretedFrame& frame);
  Result<> admitInstruction(InterpretedFrame& frame);
  Result<> admitNative(InterpretedFrame& caller, const Method* native, const Slot* arguments);

  /// Keeps the first reason, which completes "its initialiser ...". It throws, unless an exception is pending.
  Thrown refuse(std::string reason);
  const std::string& refusal() const { return refusal_; }

  std::span<Class* const> classes() const { return classes_; }
  const ObjectSet& madeObjects() const { return made_; }
  /// Visits the objects that must not move while it lasts, and those of the ones that it is nested in.
  void forEachObject(FunctionRef<void(Object*)> visit) const;

private:
  Result<> admitField(InterpretedFrame& frame, Opcode opcode, unsigned index);
  Result<> admitConstant(const Method* method, unsigned index);
  Result<> admitInvoke(InterpretedFrame& frame, const Instruction& instruction);
  Result<> admitAllocation(const InterpretedFrame& frame, const Class* instantiated, double length);
  Result<> admitRead(Object* object);
  Result<> admitWrite(Object* object);
  Result<> fillEnumConstants(Mirror* mirror, const Field& cache);
  void noteMade(Object* object, unsigned dimensions);
  template <class Link> auto link(std::string_view what, const Link& work) -> decltype(work());

  Transaction* const outer_;
  std::vector<Class*> classes_;
  /// The second are arrays that it did not make, and that never change.
  ObjectSet made_, constants_;
  std::vector<Object*> locked_;
  /// The frame whose top operand will be a new object at its next instruction, and how many levels of arrays that has.
  const InterpretedFrame* allocator_ = nullptr;
  unsigned dimensions_ = 1;
  /// The frame whose call of a harmless method is under way, or null.
  const FrameRecord* harmlessCaller_ = nullptr;
  size_t steps_ = 0;
  double elements_ = 0;
  std::string refusal_;
};

/// True while the VM links something for an initialiser, and within a harmless method. That code is the library's, and
/// runs as anywhere else in a build.
inline constinit bool isUnchecked = false;

template <class Work> auto unchecked(const Work& work) {
  bool* interpretsAll = std::exchange(debugging::interpretsAllFlag, nullptr);
  isUnchecked = true;
  auto result = work();
  isUnchecked = false;
  debugging::interpretsAllFlag = interpretsAll;
  return result;
}

} // namespace jaot::early
