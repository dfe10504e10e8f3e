#pragma once

#include "codegen/Llvm.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>

namespace jaot::codegen {

/// A loop whose latch compares a counter, which changes by a constant, with a bound.
struct CountedLoop {
  llvm::BranchInst* latch;
  llvm::ICmpInst* test;
  /// The operand of the test, and its values.
  llvm::Use* counter;
  const llvm::SCEVAddRecExpr* values;
  llvm::APInt step;
  const llvm::SCEV* bound;
  /// The loop goes on while `counter` has this relation to `bound`.
  llvm::CmpInst::Predicate relation;

  static std::optional<CountedLoop> of(const llvm::Loop& loop, llvm::ScalarEvolution& evolution);
};

} // namespace jaot::codegen
