// An LLVM pass that turns a multiplication by a power of two into a shift. Lesson 6 builds and runs it.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

struct MultiplyToShift : PassInfoMixin<MultiplyToShift> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
    bool hasChanged = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      Value* operand = nullptr;
      const APInt* factor = nullptr;
      if (!match(&instruction, m_c_Mul(m_Value(operand), m_Power2(factor)))) continue;
      // The builder copies the instruction's location, which ties the shift to its bytecode.
      IRBuilder<> builder(&instruction);
      instruction.replaceAllUsesWith(builder.CreateShl(operand, factor->logBase2(), "shifted"));
      instruction.eraseFromParent();
      hasChanged = true;
    }
    return hasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

bool addPassNamed(StringRef name, FunctionPassManager& passes, ArrayRef<PassBuilder::PipelineElement> /*inner*/) {
  if (name != "multiply-to-shift") return false;
  passes.addPass(MultiplyToShift());
  return true;
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "MultiplyToShift", "1",
          [](PassBuilder& builder) { builder.registerPipelineParsingCallback(addPassNamed); }};
}
