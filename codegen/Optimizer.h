// LLVM's optimiser, with passes chosen for Java: the stock pipelines neither remove range checks nor vectorise.
#pragma once

#include "codegen/Llvm.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace jaot::codegen {

using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 8>;

/// Serves one thread, for any number of functions.
class Optimizer {
public:
  explicit Optimizer(llvm::TargetMachine& machine);
  ~Optimizer();

  /// Gives the headers of the loops that are sure to end soon, and so need no poll.
  BlockSet optimize(llvm::Function& function, bool isHot);

private:
  struct Passes;
  std::unique_ptr<Passes> passes_;
};

} // namespace jaot::codegen
