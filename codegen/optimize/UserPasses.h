// The pipeline and the plugins that a user has chosen in place of the optimiser's own passes.
#pragma once

#include "codegen/ir/Llvm.h"
#include "runtime/code/Compiler.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace jaot::codegen {

class UserPasses {
public:
  static Checked<std::unique_ptr<UserPasses>> load(const PassChoice& choice);

  /// Makes the pipeline that the user has named; empty if there is none.
  std::function<Checked<llvm::ModulePassManager>(llvm::PassBuilder&)> makePipeline;

  void registerPlugins(llvm::PassBuilder& builder) const;
  /// The program goes on in the interpreter, which would hide a broken pass. So the first failure is printed.
  void reportFailure(const Method* method, const Error& error) const;

private:
  std::vector<std::function<void(llvm::PassBuilder&)>> plugins_;
  mutable std::once_flag reported_;
};

/// The function that the passes were given, made fit for the back end. Fails if the module cannot be.
Checked<llvm::Function*> soleFunctionOf(llvm::Module& module, llvm::StringRef name, llvm::FunctionType* type);

} // namespace jaot::codegen
