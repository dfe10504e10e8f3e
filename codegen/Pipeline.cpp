#include "codegen/Pipeline.h"

#include "codegen/Linker.h"
#include "codegen/ObjectCache.h"
#include "codegen/lower/Lowering.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Verifier.h>

namespace jaot::codegen {
namespace {

constexpr unsigned kMostBytecodes = 20'000, kMostInstructions = 60'000;

/// LLVM assumes that its input is valid, and may crash or miscompile otherwise.
Checked<> verify(const Unit& unit) {
  std::string message;
  llvm::raw_string_ostream stream(message);
  if (llvm::verifyFunction(*unit.function, &stream)) return Error{"its IR is invalid: " + message};
  return {};
}

std::string textOf(Unit& unit) {
  llvm::StripDebugInfo(unit.module);
  std::string text;
  llvm::raw_string_ostream(text) << unit.module;
  return text;
}

} // namespace

Checked<std::unique_ptr<Unit>> translateMethod(const CompileRequest& request, Bindings& bindings,
                                               const Processor& processor) {
  if (request.method->kind != MethodKind::Bytecode) return Error{"it has no bytecode"};
  if (request.method->code.length > kMostBytecodes) return Error{"it is too large"};
  auto unit = std::make_unique<Unit>(request, bindings, processor.features);
  TRY(translate(*unit));
  if (unit->hasTooManyPositions() || unit->function->getInstructionCount() > kMostInstructions)
    return Error{"it is too large"};
  return unit;
}

CodeGenerator& Pipeline::generator(Tier tier) {
  std::optional<CodeGenerator>& generator = tier == Tier::Quick ? quickGenerator_ : optimizingGenerator_;
  return generator ? *generator : generator.emplace(processor_, tier);
}

BlockSet Pipeline::optimize(Unit& unit) {
  if (unit.request.tier == Tier::Quick) return {};
  // Two calls merged into one would have no position.
  for (llvm::Instruction& instruction : llvm::instructions(unit.function))
    if (isSafepoint(instruction)) llvm::cast<llvm::CallBase>(instruction).setCannotMerge();
  Optimizer& optimizer = optimizer_ ? *optimizer_ : optimizer_.emplace(generator(Tier::Optimized).machine());
  return optimizer.optimize(*unit.function, unit.request.isHot);
}

Checked<ObjectCode> Pipeline::compile(Unit& unit) {
  unit.function->setName(kCodeSymbol);
  std::string key = objectCache::keyOf(unit.module, concat(processor_.name, ' ', processor_.features, ' ',
                                                           static_cast<int>(unit.request.tier), ' ', unit.request.isHot,
                                                           ' ', unit.request.osrBci));
  if (std::optional<std::string> object = objectCache::load(key)) return ObjectCode{std::move(*object), true};

  TRY(verify(unit));
  TRY(lower(unit, optimize(unit)));
  std::string object = TRY(generator(unit.request.tier).generate(unit.module));
  objectCache::store(key, object);
  return ObjectCode{std::move(object)};
}

Checked<std::string> Pipeline::print(Unit& unit, IrStage stage) {
  if (stage == IrStage::Translated) return textOf(unit);
  TRY(verify(unit));
  BlockSet briefLoops = optimize(unit);
  if (stage == IrStage::Optimized) return textOf(unit);
  TRY(lower(unit, briefLoops));
  TRY(verify(unit));
  if (stage == IrStage::Lowered) return textOf(unit);
  return CodeGenerator(processor_, unit.request.tier, CodeGenerator::Output::Assembly).generate(unit.module);
}

} // namespace jaot::codegen
