// A method's way from bytecode to object code.
#pragma once

#include "codegen/emit/CodeGenerator.h"
#include "codegen/ir/IrContract.h"
#include "codegen/optimize/Optimizer.h"

namespace jaot::codegen {

/// The first step, and the only one that needs the VM. It refuses a method that would take too long to compile.
Checked<std::unique_ptr<Unit>> translateMethod(const CompileRequest& request, Bindings& bindings,
                                               const Processor& processor);

/// LLVM assumes that its input is valid, and may crash or miscompile otherwise.
Checked<> verify(const Unit& unit);

struct ObjectCode {
  std::string bytes;
  bool wasCached = false;
};

/// The other steps, which never touch the VM. One of these serves one thread at a time.
class Pipeline {
public:
  /// See `Optimizer::create` for the last two.
  explicit Pipeline(Processor processor, const UserPasses* user = nullptr, PassObserver observer = {})
      : processor_(std::move(processor)), user_(user), observer_(std::move(observer)) {}

  Checked<ObjectCode> compile(Unit& unit);
  /// The first step of `compile`, which `lower` follows.
  Checked<> optimize(Unit& unit);
  /// Made at the first call.
  Checked<Optimizer*> optimizer();

private:
  CodeGenerator& generator();

  Processor processor_;
  const UserPasses* user_;
  PassObserver observer_;
  std::optional<CodeGenerator> generator_;
  std::unique_ptr<Optimizer> optimizer_;
};

} // namespace jaot::codegen
