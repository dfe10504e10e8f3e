#include "driver/inspect/PageData.h"

#include "driver/inspect/CompiledStages.h"
#include "driver/inspect/FrontendStages.h"
#include "driver/inspect/Sources.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "runtime/code/Inspector.h"
#include "runtime/java/StackTrace.h"
#include "runtime/library/jdk/Prelinking.h"
#include "runtime/linking/Linkage.h"
#include "runtime/linking/Resolution.h"

#include <map>
#include <ranges>
#include <set>

namespace jaot {
namespace {

constexpr std::string_view kBlockStart = R"(<script type="application/json" id="data-)";

std::string inlinedNameOf(const Origin& origin) {
  return origin.inlined.method ? displayText(origin.inlined.method->name) : "";
}

/// The distinct lines of a method's listings. A pass leaves most lines alone, so a listing is a few runs of them.
class LinePool {
public:
  /// Gives the listing as pairs of a first index and a count.
  Json add(const Listing& listing) {
    std::vector<std::pair<size_t, size_t>> runs;
    for (const ListingLine& line : listing) {
      size_t index = indexOf(line);
      if (runs.empty() || runs.back().first + runs.back().second != index) runs.emplace_back(index, 0);
      ++runs.back().second;
    }
    return runs;
  }

  /// Each is its text, its bytecode offset or -1 and, if it was inlined, the method that it came from.
  Json lines = Json::array();

private:
  size_t indexOf(const ListingLine& line) {
    const Method* inlined = line.origin.inlined.method;
    auto [entry, isNew] = indexes_.try_emplace({line.text, line.origin.place.bci, inlined}, lines.size());
    if (isNew) lines.push_back({line.text, line.origin.place.bci});
    if (isNew && inlined) lines.back().push_back(displayText(inlined->qualifiedName()));
    return entry->second;
  }

  std::map<std::tuple<std::string, int32_t, const Method*>, size_t> indexes_;
};

Json reportJson(const MethodReport& report, const Listing& baseline) {
  LinePool pool;
  Json json = {{"ir", pool.add(report.translated)}, {"passes", Json::array()}, {"remarks", Json::array()}};
  for (const PassResult& result : report.passes)
    json["passes"].push_back({{"name", result.pass}, {"lines", pool.add(result.function)}});
  for (const Remark& remark : report.remarks) json["remarks"].push_back(remarkJson(remark));
  json["optimized"] = pool.add(report.optimized);
  json["asm"] = pool.add(report.assembly);
  json["baseline"] = pool.add(baseline);
  json["lines"] = std::move(pool.lines);
  return json;
}

Checked<Json> stagesJson(Method* method) {
  TRY(linkInspectedClass(method->holder));
  prelinkCallSites(method);
  Inspector& inspector = TRY(loadCompiler())->inspector();
  Checked<MethodReport> report = inspector.report(method, {.listings = true, .passes = true, .remarks = true});
  Json json = reportJson(*report, *baselineListing(method));
  if (!report.ok()) json["refusal"] = displayText(report.error().message);
  json["bytecode"] = TRY(bytecodeJson(*method));
  json["types"] = TRY(typesJson(*method));
  json["cfg"] = TRY(cfgJson(*method));
  return json;
}

std::set<int> sourceLinesOf(const Json& bytecode) {
  std::set<int> lines;
  for (const Json& instruction : bytecode["instructions"])
    if (!instruction["line"].is_null()) lines.insert(instruction["line"].get<int>());
  return lines;
}

/// The constant by which an instruction names a method: its callee, or the body of its lambda.
std::optional<std::pair<unsigned, Use>> referenceOf(const Method& method, const Instruction& instruction) {
  if (!instruction.is(OpcodeInfo::kInvokes)) return std::nullopt;
  if (instruction.opcode != Opcode::invokedynamic) return std::pair(instruction.index, useOf(instruction.opcode));
  const ConstantPool& pool = method.pool();
  for (uint16_t index : bootstrapSpecifier(method.constants(), instruction.index) | std::views::drop(1)) {
    if (pool.tag(index) != ConstantTag::MethodHandle) continue;
    switch (pool.handleKind(index)) {
    case ReferenceKind::InvokeVirtual: return std::pair(pool.handleMember(index), Use::InvokeVirtual);
    case ReferenceKind::InvokeStatic: return std::pair(pool.handleMember(index), Use::InvokeStatic);
    case ReferenceKind::InvokeInterface: return std::pair(pool.handleMember(index), Use::InvokeInterface);
    case ReferenceKind::InvokeSpecial:
    case ReferenceKind::NewInvokeSpecial: return std::pair(pool.handleMember(index), Use::InvokeSpecial);
    default: break;
    }
  }
  return std::nullopt;
}

Json callsJson(const Method& method) {
  Json calls = Json::array();
  forEachInstruction(method.code(), [&](const Instruction& instruction) {
    auto reference = referenceOf(method, instruction);
    auto target = reference ? peekCall(method.constants(), reference->first, reference->second) : std::nullopt;
    if (!target || !target->method) return;
    calls.push_back({{"offset", instruction.bci},
                     {"line", method.code().lineAt(method.pool(), instruction.bci)},
                     {"callee", displayText(target->method->qualifiedName())}});
  });
  return calls;
}

} // namespace

/// Without a '<', nothing in the block can end it or be read as markup. JSON has one only inside strings.
std::string dataBlock(std::string_view name, std::string_view json) {
  std::string block = concat(kBlockStart, name, R"(">)");
  for (char each : json)
    if (each == '<')
      block += "\\u003c";
    else
      block += each;
  return block + "</script>\n";
}

Json remarkJson(const Remark& remark) {
  return {{"offset", remark.origin.place.bci},
          {"kind", remark.kind},
          {"subject", displayText(remark.subject)},
          {"fate", remark.fate},
          {"by", remark.by},
          {"pass", remark.passIndex},
          {"inlined", inlinedNameOf(remark.origin)},
          {"detail", displayText(remark.detail)}};
}

Json assumptionJson(const AssumptionRemark& assumption) {
  return {{"offset", assumption.origin.place.bci},
          {"fact", displayText(assumption.fact)},
          {"isTested", assumption.isTested},
          {"inlined", inlinedNameOf(assumption.origin)}};
}

Checked<std::string> pageData(const Input& input, std::span<Method* const> methods) {
  std::string blocks;
  Json entries = Json::array(), sourceNames = Json::array();
  SourceFinder sources(input);
  std::map<std::string_view, size_t> sourceIndexes;
  for (Method* method : methods) {
    Json source;
    if (const std::optional<std::string>& text = sources.textOf(method->holder)) {
      auto [known, isNew] = sourceIndexes.try_emplace(*text, sourceNames.size());
      source = known->second;
      if (isNew) sourceNames.push_back(displayText(sourceFileOf(method->holder)));
      if (isNew) blocks += dataBlock(concat("source-", known->second), jsonText(*text));
    }
    Json stages = TRY(stagesJson(method));
    blocks += dataBlock(concat("method-", entries.size()), jsonText(stages));
    entries.push_back({{"name", displayText(method->qualifiedName())},
                       {"source", source},
                       {"lines", sourceLinesOf(stages["bytecode"])},
                       {"calls", callsJson(*method)}});
  }
  return blocks + dataBlock("contents", jsonText({{"methods", entries}, {"sources", sourceNames}}));
}

std::string asOtherVersion(std::string_view blocks, std::string_view label) {
  std::string renamed = dataBlock("other-label", jsonText(displayText(label)));
  // Each block is one line.
  for (const std::string& block : splitAt(blocks, '\n'))
    if (!block.empty()) renamed += concat(kBlockStart, "other-", block.substr(kBlockStart.size()), '\n');
  return renamed;
}

} // namespace jaot
