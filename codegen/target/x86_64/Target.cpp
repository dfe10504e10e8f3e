#include "codegen/target/Target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace jaot::codegen::target {

Checked<std::string> featuresOf(const std::string& model) {
  if (llvm::X86::parseArchX86(model, /*Only64Bit=*/true) == llvm::X86::CK_None)
    return Error{concat("'", model, "' is not an x86-64 processor that LLVM knows")};
  llvm::SmallVector<llvm::StringRef> implied;
  llvm::X86::getFeaturesForCPU(model, implied, /*NeedPlus=*/true);
  return llvm::join(implied, ",");
}

bool hasInstructionsFor(llvm::Intrinsic::ID intrinsic, std::string_view features) {
  auto has = [&](llvm::StringRef feature) { return llvm::is_contained(llvm::split(features, ','), feature); };
  switch (intrinsic) {
  case llvm::Intrinsic::fma: return has("+fma");
  case llvm::Intrinsic::floor:
  case llvm::Intrinsic::ceil:
  case llvm::Intrinsic::roundeven: return has("+sse4.1");
  default: return true;
  }
}

void emitSpinHint(llvm::IRBuilderBase& builder) { builder.CreateIntrinsic(llvm::Intrinsic::x86_sse2_pause, {}); }

} // namespace jaot::codegen::target
