// The blocks and the live slots are those of the compiler's analysis. That knows only kinds, so the classes of
// references come from the verifier's inference.
#include "driver/common/Messages.h"
#include "driver/inspect/StageParts.h"
#include "driver/setup/Display.h"
#include "frontend/support/Text.h"
#include "runtime/linking/Abridging.h"
#include "runtime/linking/Verification.h"

namespace jaot {
namespace {

class TypeListing {
public:
  TypeListing(const Method& method, const FrameAnalysis& analysis, const std::map<unsigned, InstructionTypes>& types)
      : method_(method), pool_(method.pool()), analysis_(analysis), types_(types) {}

  Json build() const {
    std::vector<const BytecodeBlock*> blocks;
    for (const BytecodeBlock& block : analysis_.blocks()) blocks.push_back(&block);
    std::ranges::sort(blocks, {}, [](const BytecodeBlock* block) { return std::pair(block->start, block->index); });
    Json instructions = Json::array(), joins = Json::array();
    for (const BytecodeBlock* block : blocks) {
      for (unsigned bci = block->start; bci < block->end; bci = decode(method_.code(), bci).next()) {
        Json instruction = instructionJson(method_, decode(method_.code(), bci));
        instruction["block"] = block->index;
        instruction.update(frameJson(types_.at(bci).before, analysis_.frameAt(*block, bci), bci));
        instructions.push_back(std::move(instruction));
      }
      Json incoming = incomingJson(*block);
      if (incoming.size() < 2) continue;
      joins.push_back({{"block", block->index}, {"offset", block->start}, {"incoming", std::move(incoming)}});
      joins.back().update(frameJson(types_.at(block->start).before, analysis_.entryFrame(*block), block->start));
    }
    Json json = methodJson(method_);
    json["instructions"] = std::move(instructions);
    json["joins"] = std::move(joins);
    return json;
  }

private:
  /// Locals have the names that they have at `bci`.
  Json frameJson(const FrameTypes& types, const FrameKinds& kinds, unsigned bci) const {
    constexpr std::string_view kKindNames[] = {"", "int", "long", "float", "double", "reference", "returnAddress"};
    Json stack = Json::array(), locals = Json::array();
    for (const std::string& type : types.stack)
      if (!type.empty()) stack.push_back(displayText(type));
    for (size_t slot = 0; slot < types.locals.size(); slot++) {
      // The verifier merges a subroutine's callers, where the compiler keeps them apart and so knows more.
      std::string_view type = types.locals[slot];
      if (type.empty()) type = kKindNames[static_cast<unsigned>(kinds.locals[slot])];
      if (type.empty()) continue;
      locals.push_back({{"slot", slot},
                        {"name", optionalText(localNameOf(&method_, slot, bci))},
                        {"type", displayText(type)},
                        {"live", kinds.locals[slot] != SlotKind::Unusable}});
    }
    return {{"stack", std::move(stack)}, {"locals", std::move(locals)}};
  }

  Json incomingJson(const BytecodeBlock& block) const {
    Json incoming = Json::array();
    auto add = [&](const Json& from, const Json& offset, bool isException, const FrameTypes& types) {
      incoming.push_back({{"block", from}, {"offset", offset}, {"exception", isException}});
      incoming.back().update(frameJson(types, analysis_.entryFrame(block), block.start));
    };
    if (block.index == 0) add(nullptr, nullptr, false, types_.at(kMethodEntry).after);
    for (unsigned index : block.predecessors) {
      unsigned last = analysis_.blocks()[index].last;
      add(index, last, false, types_.at(last).after);
    }
    for (unsigned index : block.throwers) {
      const BytecodeBlock& thrower = analysis_.blocks()[index];
      for (HandlerEdge edge : thrower.handlers) {
        if (edge.block != block.index) continue;
        FrameTypes thrown{.stack = {edge.catchType ? dottedName(pool_.text(edge.catchType)) : "java.lang.Throwable"}};
        // Any instruction may be the one that throws, so each state of the locals reaches the handler.
        for (unsigned bci = thrower.start; bci < thrower.end; bci = decode(method_.code(), bci).next()) {
          if (bci != thrower.start && thrown.locals == types_.at(bci).before.locals) continue;
          thrown.locals = types_.at(bci).before.locals;
          add(index, bci, true, thrown);
        }
      }
    }
    return incoming;
  }

  const Method& method_;
  const ConstantPool& pool_;
  const FrameAnalysis& analysis_;
  const std::map<unsigned, InstructionTypes>& types_;
};

std::string stackText(const Json& frame) { return concat("stack [", joinWith(frame["stack"].get<Words>(), ", "), ']'); }

std::string localsText(const Json& frame) {
  Words locals;
  for (const Json& local : frame["locals"]) {
    std::string text = concat(plainText(local["slot"]), local["name"].is_null() ? "" : ' ' + plainText(local["name"]),
                              ": ", plainText(local["type"]));
    locals.push_back(local["live"] ? text : concat('(', text, ')'));
  }
  return concat("locals [", joinWith(locals, ", "), ']');
}

std::string frameLine(const std::string& label, const Json& frame) {
  constexpr size_t kLabelWidth = 31;
  return concat(padRight("    " + label, kLabelWidth), ' ', stackText(frame), "  ", localsText(frame), '\n');
}

std::string joinText(const Json& join) {
  std::string text;
  for (const Json& edge : join["incoming"])
    text += frameLine(edge["block"].is_null() ? "from the caller"
                                              : concat(edge["exception"] ? "thrown in B" : "from B",
                                                       plainText(edge["block"]), " at ", plainText(edge["offset"])),
                      edge);
  return text + frameLine("merged", join);
}

} // namespace

Checked<Json> typesJson(const Method& method) {
  FrameAnalysis analysis = TRY(analyse(method));
  Checked<std::map<unsigned, InstructionTypes>> types = frameTypesOf(method);
  if (!types.ok())
    return failure(
        displayText(concat("cannot infer the types of ", method.qualifiedName(), ": ", types.error().message)));
  return TypeListing(method, analysis, *types).build();
}

std::string typesText(const Json& method) {
  std::string text = styled(Style::Heading, methodTitle(method)) + '\n', shownLocals;
  auto join = method["joins"].begin();
  Json block;
  for (const Json& instruction : method["instructions"]) {
    if (std::exchange(block, instruction["block"]) != instruction["block"]) {
      bool isJoin = join != method["joins"].end() && (*join)["block"] == block;
      text += concat("  B", plainText(block), isJoin ? ", a join\n" + joinText(*join++) : "\n");
      shownLocals.clear();
    }
    std::string locals = localsText(instruction);
    text += concat(instructionColumns(instruction, /*mayColour=*/true), ' ', stackText(instruction),
                   locals == shownLocals ? "" : "  " + locals, '\n');
    shownLocals = std::move(locals);
  }
  return text;
}

} // namespace jaot
