// A method's way from bytecode to object code.
#pragma once

#include "codegen/IrContract.h"
#include "codegen/Optimizer.h"
#include "codegen/x86_64/CodeGenerator.h"

namespace jaot::codegen {

/// The first step, and the only one that needs the VM. It refuses a method that would take too long to compile.
Checked<std::unique_ptr<Unit>> translateMethod(const CompileRequest& request, Bindings& bindings,
                                               const Processor& processor);

struct ObjectCode {
  std::string bytes;
  bool wasCached = false;
};

/// The other steps, which never touch the VM. One of these serves one thread at a time.
class Pipeline {
public:
  explicit Pipeline(Processor processor) : processor_(std::move(processor)) {}

  Checked<ObjectCode> compile(Unit& unit);
  Checked<std::string> print(Unit& unit, IrStage stage);

private:
  CodeGenerator& generator(Tier tier);
  BlockSet optimize(Unit& unit);

  Processor processor_;
  std::optional<CodeGenerator> quickGenerator_, optimizingGenerator_;
  std::optional<Optimizer> optimizer_;
};

} // namespace jaot::codegen
