// Which calls to inline. LLVM's time grows with the IR that it gets, so a function has a budget of bytecode.
#pragma once

#include "codegen/translate/Emitter.h"
#include "frontend/analysis/FrameAnalysis.h"

namespace jaot::codegen {

class MethodTranslator;

class Inliner {
public:
  explicit Inliner(Emitter& emitter) : emitter_(emitter) {}

  /// The callee's analysis if it should be inlined at the caller's present instruction, else null.
  const FrameAnalysis* admit(Method* callee, ArrayRef<Value*> arguments, const MethodTranslator& caller);
  /// Why `admit` last gave null.
  std::string_view refusal() const { return refusal_; }
  /// What speaks most for a callee that was admitted.
  std::string_view merit(const Method* callee, ArrayRef<Value*> arguments, const MethodTranslator& caller) const;
  /// Takes an inlined method from the budget.
  void charge(const Method* callee);

private:
  /// Each objection is a reason not to inline, or nothing.
  std::string_view objection(const Method* callee, ArrayRef<Value*> arguments, const MethodTranslator& caller) const;
  std::string_view objectionToCost(const Method* callee, ArrayRef<Value*> arguments,
                                   const MethodTranslator& caller) const;
  /// `copies` is how many frames of the callee the call is in.
  std::string_view objectionToRecursion(const Method* callee, unsigned copies, const MethodTranslator& caller) const;
  std::string_view objectionToFrequency(const Method* callee, unsigned size, float frequency,
                                        const MethodTranslator& caller) const;
  std::string_view objectionToSize(unsigned size, unsigned largest, unsigned budget) const;
  bool isHandlePlumbing(const Method* callee, ArrayRef<Value*> arguments) const;

  Emitter& emitter_;
  std::string_view refusal_;
  /// Empty for a method that cannot be inlined.
  std::map<const Method*, std::optional<FrameAnalysis>> analyses_;
  /// Bytes of bytecode: all that were inlined, and those that are not expected to fold away.
  unsigned totalBytes_ = 0, chargedBytes_ = 0;
};

} // namespace jaot::codegen
