#include "driver/inspect/CompiledStages.h"

#include "driver/commands/Installation.h"
#include "driver/inspect/Display.h"
#include "driver/inspect/Input.h"
#include "runtime/classes/Prepared.h"

namespace jaot {

std::optional<IrStage> compiledStageNamed(std::string_view name) {
  if (name == "ir") return IrStage::Translated;
  if (name == "optimized") return IrStage::Optimized;
  if (name == "lowered") return IrStage::Lowered;
  if (name == "asm") return IrStage::Assembly;
  return std::nullopt;
}

Checked<> printCompiledStage(const CommandLine&, IrStage stage, std::span<Method* const> methods) {
  for (Method* method : methods) {
    TRY(linkInspectedClass(method->holder));
    prelinkCallSites(method);
    CompileRequest request{.method = method, .aheadOfTime = true, .readableNames = true};
    TRY(printOutput(TRY(TRY(loadCompiler())->print(request, stage))));
  }
  return {};
}

} // namespace jaot
