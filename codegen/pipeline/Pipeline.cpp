#include "codegen/pipeline/Pipeline.h"

#include "codegen/link/Linker.h"
#include "codegen/lower/Lowering.h"
#include "codegen/pipeline/ObjectCache.h"
#include "runtime/model/MethodTraits.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

namespace jaot::codegen {
namespace {

/// Some of LLVM's passes take more than linear time. An estimate: three for each of kMostCompiledBytecodes.
constexpr unsigned kMostInstructions = 60'000;

} // namespace

Checked<> verify(const Unit& unit) {
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (llvm::verifyFunction(*unit.function, &stream)) return Error{"its IR is invalid: " + message};
  return {};
}

Checked<std::unique_ptr<Unit>> translateMethod(const CompileRequest& request, Bindings& bindings,
                                               const Processor& processor) {
  if (request.method->code().length > kMostCompiledBytecodes) return tooLargeToCompile();
  if (request.method->isConstructor && !request.method->holder->super)
    return Error{"it is an intrinsic", Error::Kind::Declined};
  auto unit = std::make_unique<Unit>(request, bindings, processor.features);
  TRY(translate(*unit));
  if (unit->hasTooManyPositions() || unit->function->getInstructionCount() > kMostInstructions)
    return tooLargeToCompile();
  return unit;
}

CodeGenerator& Pipeline::generator() { return generator_ ? *generator_ : generator_.emplace(processor_); }

Checked<Optimizer*> Pipeline::optimizer() {
  if (!optimizer_) optimizer_ = TRY(Optimizer::create(generator().machine(), user_, observer_));
  return optimizer_.get();
}

Checked<> Pipeline::optimize(Unit& unit) {
  TRY(verify(unit));
  // Two calls merged into one would have no single bytecode position.
  for (llvm::Instruction& instruction : llvm::instructions(unit.function))
    if (isSafepoint(instruction)) llvm::cast<llvm::CallBase>(instruction).setCannotMerge();
  return TRY(optimizer())->optimize(unit.function, unit.request.tier == Tier::Hot);
}

Checked<ObjectCode> Pipeline::compile(Unit& unit) {
  unit.function->setName(kCodeSymbol);
  std::string settings = concat(processor_.name, ' ', processor_.features, ' ', static_cast<int>(unit.request.tier),
                                ' ', unit.request.osrBci);
  // A user's passes may print, count or read files, so they always run and their code is never kept.
  std::string key = user_ ? "" : objectCache::keyOf(unit.module, settings);
  if (std::optional<std::string> object = objectCache::load(key)) return ObjectCode{std::move(*object), true};

  TRY(optimize(unit));
  TRY(lower(unit));
  std::string object = TRY(generator().generate(unit.module));
  objectCache::store(key, object);
  return ObjectCode{std::move(object)};
}

} // namespace jaot::codegen
