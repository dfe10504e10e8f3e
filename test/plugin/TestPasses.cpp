// Passes whose work shows in a program's output, and passes that go wrong.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

namespace {

using namespace llvm;

/// Makes the constant 1234567 into 7654321. It runs even if no pipeline names it.
struct SwapConstant : PassInfoMixin<SwapConstant> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
    Type* type = Type::getInt32Ty(function.getContext());
    for (Instruction& instruction : instructions(function))
      instruction.replaceUsesOfWith(ConstantInt::get(type, 1234567), ConstantInt::get(type, 7654321));
    return PreservedAnalyses::none();
  }
};

/// Also denies having changed anything.
struct DropTerminator : PassInfoMixin<DropTerminator> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
    if (auto* exit = dyn_cast<ReturnInst>(function.back().getTerminator())) exit->eraseFromParent();
    return PreservedAnalyses::all();
  }
};

struct AddCounter : PassInfoMixin<AddCounter> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
    Type* type = Type::getInt32Ty(function.getContext());
    function.getParent()->getOrInsertGlobal("counter", type)->setInitializer(ConstantInt::get(type, 0));
    return PreservedAnalyses::none();
  }
};

bool addPassNamed(StringRef name, FunctionPassManager& passes, ArrayRef<PassBuilder::PipelineElement> /*inner*/) {
  if (name == "swap-constant")
    passes.addPass(SwapConstant());
  else if (name == "drop-terminator")
    passes.addPass(DropTerminator());
  else if (name == "add-counter")
    passes.addPass(AddCounter());
  else
    return false;
  return true;
}

void registerPasses(PassBuilder& builder) {
  builder.registerPipelineParsingCallback(addPassNamed);
  builder.registerPipelineStartEPCallback([](ModulePassManager& passes, OptimizationLevel /*level*/) {
    passes.addPass(createModuleToFunctionPassAdaptor(SwapConstant()));
  });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "TestPasses", "1", registerPasses};
}
