#include "driver/common/Messages.h"
#include "driver/inspect/Disassembly.h"
#include "driver/inspect/StageParts.h"
#include "driver/setup/Display.h"
#include "runtime/java/StackTrace.h"
#include "runtime/linking/Linkage.h"

namespace jaot {
namespace {

/// The constants at these indices, and those that their bootstrap methods take.
Json constantsJson(Class* klass, std::vector<uint16_t> wanted) {
  std::map<uint16_t, Json> constants;
  while (!wanted.empty()) {
    uint16_t index = wanted.back();
    wanted.pop_back();
    if (constants.contains(index)) continue;
    ConstantTag tag = klass->pool.tag(index);
    Json& constant = constants[index];
    constant = {{"index", index}, {"tag", constantTagName(tag)}, {"text", constantText(klass->pool, index)}};
    if (tag != ConstantTag::Dynamic && tag != ConstantTag::InvokeDynamic) continue;
    std::vector<uint16_t> specifier = bootstrapSpecifier(klass->constants, index);
    constant["bootstrap"] = specifier;
    wanted.insert(wanted.end(), specifier.begin(), specifier.end());
  }
  Json list = Json::array();
  for (auto& [index, constant] : constants) list.push_back(std::move(constant));
  return list;
}

std::string constantLine(const Json& constant) {
  std::string line = concat(padLeft('#' + plainText(constant["index"]), 8), " = ", plainText(constant["tag"]), ' ',
                            plainText(constant["text"]));
  if (constant.contains("bootstrap")) {
    line += ", bootstrap";
    for (const Json& index : constant["bootstrap"]) line += " #" + plainText(index);
  }
  return line + '\n';
}

} // namespace

Checked<Json> bytecodeJson(const Method& method) {
  const Code& code = method.code();
  Json instructions = Json::array(), handlers = Json::array();
  std::vector<uint16_t> constants;
  for (unsigned bci = 0; bci < code.length;) {
    Instruction instruction = decode(code, bci);
    if (!instruction.length)
      return failure(displayText(method.qualifiedName()), " has no valid instruction at offset ", bci);
    instructions.push_back(instructionJson(method, instruction));
    if (usesConstant(instruction)) constants.push_back(instruction.index);
    bci = instruction.next();
  }
  for (unsigned index = 0; index < code.handlerCount; index++) {
    ExceptionHandler entry = code.handler(index);
    handlers.push_back({{"start", entry.start},
                        {"end", entry.end},
                        {"handler", entry.handler},
                        {"catchType", catchTypeJson(method.pool(), entry.catchType)}});
    if (entry.catchType) constants.push_back(entry.catchType);
  }
  Json json = methodJson(method);
  json["sourceFile"] = optionalText(sourceFileOf(method.holder));
  json["flags"] = methodFlagNames(method.access);
  json["maxStack"] = code.maxStack;
  json["maxLocals"] = code.maxLocals;
  json["instructions"] = std::move(instructions);
  json["handlers"] = std::move(handlers);
  json["constants"] = constantsJson(method.holder, std::move(constants));
  return json;
}

std::string bytecodeText(const Json& method) {
  std::string title;
  for (const Json& flag : method["flags"]) title += plainText(flag) + ' ';
  std::string text = concat(styled(Style::Heading, title + methodTitle(method)), "\n  max_stack ",
                            plainText(method["maxStack"]), ", max_locals ", plainText(method["maxLocals"]), '\n');
  Json line;
  for (const Json& instruction : method["instructions"]) {
    if (std::exchange(line, instruction["line"]) != instruction["line"] && !line.is_null())
      text += concat("  ", styled(Style::Comment, "line " + plainText(line)), '\n');
    text += trimEnd(instructionColumns(instruction, /*mayColour=*/true) + trailingComment(instruction)) + '\n';
  }
  if (!method["handlers"].empty()) text += "  handlers\n";
  for (const Json& entry : method["handlers"])
    text +=
        concat("    [", plainText(entry["start"]), ", ", plainText(entry["end"]), ") -> ", plainText(entry["handler"]),
               ' ', entry["catchType"].is_null() ? "any" : plainText(entry["catchType"]), '\n');
  if (!method["constants"].empty()) text += "  constants\n";
  for (const Json& constant : method["constants"]) text += constantLine(constant);
  return text;
}

} // namespace jaot
