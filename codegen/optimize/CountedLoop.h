#pragma once

#include "codegen/ir/Llvm.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace jaot::codegen {

/// A loop whose latch compares a counter, which changes by the same step each time, with a bound.
struct CountedLoop {
  llvm::BranchInst* latch;
  llvm::ICmpInst* test;
  /// The operand of the test, and its values.
  llvm::Use* counter;
  const llvm::SCEVAddRecExpr* values;
  const llvm::SCEV *step, *bound;
  /// The loop goes on while `counter` has this relation to `bound`.
  llvm::CmpInst::Predicate relation;

  /// Null if it is known only at run time.
  const llvm::APInt* constantStep() const {
    const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(step);
    return constant ? &constant->getAPInt() : nullptr;
  }

  static std::optional<CountedLoop> of(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);
};

} // namespace jaot::codegen
