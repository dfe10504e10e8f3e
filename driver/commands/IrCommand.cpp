#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/inspect/CompiledStages.h"
#include "driver/inspect/FrontendStages.h"
#include "driver/inspect/Selection.h"
#include "driver/setup/Display.h"

namespace jaot {
namespace {

struct FrontendStage {
  std::string_view name;
  Checked<Json> (*describe)(const Method&);
  std::string (*toText)(const Json&);
};

constexpr FrontendStage kFrontendStages[] = {
    {"bytecode", bytecodeJson, bytecodeText}, {"types", typesJson, typesText}, {"cfg", cfgJson, cfgText}};

Checked<> printFrontendStage(const FrontendStage& stage, bool asJson, std::span<Method* const> methods) {
  Json described = Json::array();
  for (Method* method : methods) {
    Json json = TRY(stage.describe(*method));
    if (asJson)
      described.push_back(std::move(json));
    else
      TRY(printOutput(concat(method == methods[0] ? "" : "\n", stage.toText(json))));
  }
  return asJson ? printJson({{"stage", stage.name}, {"methods", std::move(described)}}) : Checked<>();
}

} // namespace

Checked<int> irCommand(const CommandLine& line) {
  std::optional<IrStage> compiled = compiledStageNamed(line.stage);
  const FrontendStage* frontend = std::ranges::find(kFrontendStages, line.stage, &FrontendStage::name);
  bool isBaseline = line.stage == "baseline";
  if (!compiled && !isBaseline && frontend == std::end(kFrontendStages))
    return failure("--stage takes bytecode, types, cfg, baseline, ir, optimized, lowered or asm, not ", line.stage);
  if (!compiled &&
      (line.printChanged || line.remarks || line.verifyIr || !line.passes.empty() || !line.passPlugins.empty()))
    return failure("--stage ", line.stage, " comes before LLVM, so the options for LLVM and its passes do not apply");
  Input input = TRY(openInput(line));
  return withInspectionVm(input, [&]() -> Checked<> {
    std::vector<Method*> methods = TRY(selectMethods(input, line.methods));
    if (isBaseline) return printBaselineStage(line, input, methods);
    return compiled ? printCompiledStage(line, input, *compiled, methods)
                    : printFrontendStage(*frontend, line.json, methods);
  });
}

} // namespace jaot
