// LLVM's optimiser, with passes chosen for Java: the stock pipelines neither remove range checks nor vectorise.
#pragma once

#include "codegen/ir/Llvm.h"
#include "frontend/support/Support.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace jaot::codegen {

class UserPasses;

/// Called after each pass that may have changed the function.
using PassObserver = std::function<void(llvm::StringRef pass, llvm::Function& function)>;

/// Serves one thread, for any number of functions.
class Optimizer {
public:
  /// `user` may be null, and `observer` empty. Fails if the user's pipeline is wrong.
  static Checked<std::unique_ptr<Optimizer>> create(llvm::TargetMachine& machine, const UserPasses* user,
                                                    PassObserver observer);
  ~Optimizer();

  /// Only a user's passes can fail, or replace the function.
  Checked<> optimize(llvm::Function*& function, bool isHot);

private:
  struct Passes;
  explicit Optimizer(std::unique_ptr<Passes> passes);

  std::unique_ptr<Passes> passes_;
};

} // namespace jaot::codegen
