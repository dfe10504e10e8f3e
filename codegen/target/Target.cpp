#include "codegen/target/Target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/TargetParser/Host.h>

namespace jaot::codegen {

Checked<Processor> Processor::named(const std::string& name) {
  if (name != "native") return Processor{name, TRY(target::featuresOf(name))};
  std::vector<std::string> features;
  for (const auto& [feature, isPresent] : llvm::sys::getHostCPUFeatures())
    features.push_back((isPresent ? "+" : "-") + feature.str());
  llvm::sort(features);
  return Processor{llvm::sys::getHostCPUName().str(), llvm::join(features, ",")};
}

} // namespace jaot::codegen
