#pragma once

#include "codegen/ir/Llvm.h"

namespace jaot::codegen {

/// Until a new object escapes no other thread can see it, so it is locked and unlocked with plain stores, which LLVM
/// can fold away. The status word is right at all times, so the object may still escape while it is locked.
struct LocalLocksPass : llvm::PassInfoMixin<LocalLocksPass> {
  static constexpr const char* kName = "elide-java-locks";
  llvm::PreservedAnalyses run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses);
};

} // namespace jaot::codegen
