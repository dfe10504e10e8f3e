#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/inspect/CompiledStages.h"
#include "driver/inspect/Selection.h"

namespace jaot {

Checked<int> irCommand(const CommandLine& line) {
  std::optional<IrStage> stage = compiledStageNamed(line.stage);
  if (!stage) return failure("--stage takes bytecode, types, cfg, ir, optimized, lowered or asm, not ", line.stage);
  Input input = TRY(openInput(line));
  return withInspectionVm(
      input, [&]() -> Checked<> { return printCompiledStage(line, *stage, TRY(selectMethods(input, line.methods))); });
}

} // namespace jaot
