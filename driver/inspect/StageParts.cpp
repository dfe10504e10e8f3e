#include "driver/inspect/StageParts.h"

#include "driver/common/Messages.h"
#include "driver/inspect/Disassembly.h"
#include "driver/inspect/Input.h"
#include "driver/setup/Display.h"

namespace jaot {

Json optionalText(std::string_view text) { return text.empty() ? Json() : Json(displayText(text)); }

Json catchTypeJson(const ConstantPool& pool, uint16_t catchType) {
  return catchType ? Json(constantText(pool, catchType)) : Json();
}

Json instructionJson(const Method& method, const Instruction& instruction) {
  int line = method.code().lineAt(method.pool(), instruction.bci);
  Json targets = Json::array();
  instruction.forEachTarget([&](unsigned target) { targets.push_back(target); });
  return {{"offset", instruction.bci},
          {"line", line < 0 ? Json() : Json(line)},
          {"mnemonic", instruction.info().mnemonic},
          {"operands", operandText(instruction)},
          {"comment", operandMeaning(method, instruction)},
          {"targets", std::move(targets)}};
}

Checked<FrameAnalysis> analyse(const Method& method) {
  TRY(linkInspectedClass(method.holder));
  Checked<FrameAnalysis> analysis = FrameAnalysis::run(method.pool(), method.info());
  if (analysis.ok()) return analysis;
  return failure("cannot analyse ", displayText(method.qualifiedName()), ": ", analysis.error().message);
}

std::string instructionColumns(const Json& instruction, bool mayColour) {
  constexpr size_t kOffsetWidth = 6, kWidth = 22;
  std::string mnemonic = plainText(instruction["mnemonic"]);
  return concat(padLeft(plainText(instruction["offset"]), kOffsetWidth), ": ",
                mayColour ? styled(Style::Mnemonic, mnemonic) : mnemonic, ' ',
                padRight(plainText(instruction["operands"]), kWidth - mnemonic.size()));
}

std::string trailingComment(const Json& instruction) {
  std::string comment = plainText(instruction["comment"]);
  return comment.empty() ? "" : ' ' + styled(Style::Comment, "// " + comment);
}

} // namespace jaot
