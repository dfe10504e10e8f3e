#include "driver/inspect/StageParts.h"
#include "driver/setup/Display.h"
#include "runtime/model/Class.h"

namespace jaot {
namespace {

Json successorsJson(const ControlFlow& flow, const BytecodeBlock& block, const Instruction& last) {
  Json edges = Json::array();
  auto add = [&](unsigned target, std::string_view kind, const std::string& label = {}) {
    edges.push_back({{"block", target}, {"kind", kind}, {"label", label}});
  };
  auto blockAt = [&](unsigned bci) { return flow.successorAt(block, bci).index; };
  Opcode opcode = last.generalOpcode();
  if (opcode == Opcode::tableswitch || opcode == Opcode::lookupswitch) {
    std::map<unsigned, std::string> keysByTarget;
    for (unsigned number = 0; number < last.caseCount; number++) {
      SwitchCase each = last.switchCase(number);
      std::string& keys = keysByTarget[each.target];
      keys += concat(keys.empty() ? "" : ", ", each.key);
    }
    for (const auto& [target, keys] : keysByTarget) add(blockAt(target), "case", keys);
    add(blockAt(last.target), "default", "default");
  } else if (opcode == Opcode::goto_ || opcode == Opcode::jsr || opcode == Opcode::ret) {
    for (unsigned successor : block.successors) add(successor, "jump");
  } else if (!last.is(OpcodeInfo::kNoFallThrough)) {
    add(blockAt(last.next()), "next");
    if (last.is(OpcodeInfo::kBranches)) add(blockAt(last.target), "taken", "taken");
  }
  return edges;
}

/// For the inside of a quoted label, where Graphviz reads backslash escapes and character entities.
std::string graphvizText(std::string_view text) {
  std::string escaped;
  for (char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter == '&' ? "&amp;" : concat(letter);
  }
  return escaped;
}

/// One label may be no longer than Graphviz's buffer, so each line is a string of its own.
std::string nodeText(const Json& block) {
  constexpr size_t kLongestLine = 200;
  std::string id = plainText(block["id"]);
  std::string text = concat("  B", id, " [label=\"B", id, block["loopHeader"] ? ", loop header" : "",
                            block["handler"] ? ", handler" : "", "\\l\"");
  for (const Json& instruction : block["instructions"]) {
    std::string line =
        trimEnd(concat(instructionColumns(instruction, /*mayColour=*/false), ' ', plainText(instruction["comment"])));
    if (line.size() > kLongestLine) line = displayText(line.substr(0, kLongestLine)) + "...";
    text += concat("\n    + \"", graphvizText(line), "\\l\"");
  }
  return text + "];\n";
}

} // namespace

Checked<Json> cfgJson(const Method& method) {
  FrameAnalysis flow = TRY(analyse(method));
  Json blocks = Json::array();
  for (const BytecodeBlock& block : flow.blocks()) {
    Json instructions = Json::array(), handlers = Json::array();
    for (unsigned bci = block.start; bci < block.end; bci = decode(method.code(), bci).next())
      instructions.push_back(instructionJson(method, decode(method.code(), bci)));
    for (HandlerEdge edge : block.handlers)
      handlers.push_back({{"block", edge.block}, {"catchType", catchTypeJson(method.pool(), edge.catchType)}});
    blocks.push_back({{"id", block.index},
                      {"start", block.start},
                      {"last", block.last},
                      {"end", block.end},
                      {"loopHeader", block.isLoopHeader},
                      {"handler", block.isHandler()},
                      {"instructions", std::move(instructions)},
                      {"successors", successorsJson(flow, block, decode(method.code(), block.last))},
                      {"handlers", std::move(handlers)}});
  }
  Json json = methodJson(method);
  json["blocks"] = std::move(blocks);
  return json;
}

std::string cfgText(const Json& method) {
  std::string title = graphvizText(methodTitle(method));
  std::string text = concat("digraph \"", title, "\" {\n  label=\"", title,
                            "\";\n  labelloc=t;\n  node [shape=box, fontname=monospace];\n");
  for (const Json& block : method["blocks"]) {
    text += nodeText(block);
    auto addEdge = [&](const Json& edge, std::string_view style, const std::string& label) {
      text += concat("  B", plainText(block["id"]), " -> B", plainText(edge["block"]),
                     label.empty() ? "" : concat(" [", style, "label=\"", graphvizText(label), "\"]"), ";\n");
    };
    for (const Json& edge : block["successors"]) addEdge(edge, "", plainText(edge["label"]));
    for (const Json& edge : block["handlers"])
      addEdge(edge, "style=dashed, ", edge["catchType"].is_null() ? "any" : plainText(edge["catchType"]));
  }
  return text + "}\n";
}

} // namespace jaot
