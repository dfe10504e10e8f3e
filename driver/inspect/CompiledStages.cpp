#include "driver/inspect/CompiledStages.h"

#include "driver/common/Messages.h"
#include "driver/inspect/CompiledText.h"
#include "driver/inspect/Json.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "runtime/baseline/Baseline.h"
#include "runtime/library/jdk/Prelinking.h"
#include "runtime/model/Profile.h"

#include <map>

namespace jaot {
namespace {

using Methods = std::span<Method* const>;
using Refusals = std::vector<std::pair<const Method*, std::string>>;

Json numberOrNull(int32_t number) { return number < 0 ? Json() : Json(number); }

void addPlace(Json& json, const BytecodePlace& place) {
  json["offset"] = numberOrNull(place.bci);
  json["line"] = numberOrNull(place.line);
}

Json withOrigin(Json json, const Origin& origin) {
  addPlace(json, origin.place);
  if (origin.inlined.method) addPlace(json["inlined"] = methodJson(*origin.inlined.method), origin.inlined);
  if (!origin.purpose.empty()) json["purpose"] = origin.purpose;
  return json;
}

Json lineJson(const ListingLine& line) { return withOrigin({{"text", line.text}}, line.origin); }

Json linesJson(const Listing& listing) {
  Json lines = Json::array();
  for (const ListingLine& line : listing) lines.push_back(lineJson(line));
  return lines;
}

void addReport(Json& json, const MethodReport& report, ReportParts parts) {
  if (parts.passes) {
    json["lines"] = linesJson(report.translated);
    Json& passes = json["passes"] = Json::array();
    for (const PassResult& result : report.passes)
      passes.push_back({{"pass", result.pass}, {"lines", linesJson(result.function)}});
  }
  if (!parts.remarks) return;
  Json& remarks = json["remarks"] = Json::array();
  for (const Remark& remark : report.remarks)
    remarks.push_back(withOrigin({{"kind", remark.kind},
                                  {"subject", displayText(remark.subject)},
                                  {"fate", remark.fate},
                                  {"by", remark.by},
                                  {"detail", remark.detail}},
                                 remark.origin));
}

/// A method that stays bytecode gets only a warning, unless that leaves nothing to show.
Checked<> reportRefusals(const Refusals& refusals, Methods methods) {
  for (const auto& [method, reason] : refusals) {
    std::string message = concat(displayText(method->qualifiedName()), " is not compiled: ", reason);
    if (refusals.size() == methods.size() && method == methods.back()) return failure(message);
    printNotice("jaot: warning: " + message);
  }
  return {};
}

Checked<> printListing(const CommandLine& line, const Input& input, const ModuleListing& listing, Methods methods) {
  TRY(reportRefusals(listing.refused, methods));
  if (!line.json) return printOutput(listingText(input, listing.lines));
  std::map<const Method*, Json> byMethod;
  for (const Method* method : methods) byMethod[method] = methodJson(*method);
  for (const auto& [method, reason] : listing.refused) byMethod[method]["refusal"] = reason;
  std::string text;
  for (const ListingLine& each : listing.lines) {
    text += each.text + '\n';
    if (each.origin.place.method) byMethod[each.origin.place.method]["lines"].push_back(lineJson(each));
  }
  Json entries = Json::array();
  for (const Method* method : methods) entries.push_back(std::move(byMethod[method]));
  return printJson({{"stage", line.stage}, {"methods", std::move(entries)}, {"text", text}});
}

Checked<> printReports(const CommandLine& line, Inspector& inspector, Methods methods) {
  ReportParts parts{.passes = line.printChanged, .remarks = line.remarks};
  Json entries = Json::array();
  Refusals refusals;
  const char* separator = "";
  auto print = [&](const std::string& text) { return printOutput(std::exchange(separator, "\n") + text); };
  for (Method* method : methods) {
    Checked<MethodReport> report = inspector.report(method, parts);
    Json& entry = entries.emplace_back(methodJson(*method));
    if (!report.ok()) {
      entry["refusal"] = refusals.emplace_back(method, report.error().message).second;
    } else if (line.json) {
      addReport(entry, *report, parts);
    } else {
      if (parts.passes) TRY(print(changesText(*method, *report)));
      if (parts.remarks) TRY(print(remarksText(*method, report->remarks)));
    }
  }
  TRY(reportRefusals(refusals, methods));
  return line.json ? printJson({{"stage", "optimized"}, {"methods", std::move(entries)}}) : Checked<>();
}

Checked<> verifyAll(const CommandLine& line, Inspector& inspector, Methods methods) {
  size_t instructions = 0, failures = 0;
  for (Method* method : methods) {
    Checked<size_t> count = inspector.verify(method);
    instructions += *count;
    failures += !count.ok();
    if (!count.ok()) printNotice(concat("jaot: ", displayText(method->qualifiedName()), ": ", count.error().message));
  }
  if (failures) return failure(failures, " of ", methods.size(), " methods failed");
  if (line.json) return printJson({{"methods", methods.size()}, {"instructions", instructions}});
  return printOutput(
      concat("verified ", methods.size(), " methods in both tiers: ", instructions, " IR instructions\n"));
}

} // namespace

std::optional<IrStage> compiledStageNamed(std::string_view name) {
  if (name == "ir") return IrStage::Translated;
  if (name == "optimized") return IrStage::Optimized;
  if (name == "lowered") return IrStage::Lowered;
  if (name == "asm") return IrStage::Assembly;
  return std::nullopt;
}

Checked<Listing> baselineListing(Method* method) {
  baseline::resolveOperands(method);
  Profile::start(method);
  Checked<Listing> lines = baseline::list({method, baseline::Profiling::Wrapping});
  // The optimiser would take the empty profile for a method that has never run.
  method->data().profile = nullptr;
  return lines;
}

Checked<> printBaselineStage(const CommandLine& line, const Input& input, Methods methods) {
  ModuleListing listing;
  for (Method* method : methods) {
    TRY(linkInspectedClass(method->holder));
    prelinkCallSites(method);
    Checked<Listing> lines = baselineListing(method);
    if (!lines.ok()) {
      listing.refused.emplace_back(method, lines.error().message);
      continue;
    }
    if (!listing.lines.empty()) listing.lines.emplace_back();
    listing.lines.push_back({"# " + displayText(method->qualifiedName()), {{method}}});
    listing.lines.insert(listing.lines.end(), lines->begin(), lines->end());
  }
  return printListing(line, input, listing, methods);
}

Checked<> printCompiledStage(const CommandLine& line, const Input& input, IrStage stage, Methods methods) {
  for (Method* method : methods) {
    TRY(linkInspectedClass(method->holder));
    prelinkCallSites(method);
  }
  Inspector& inspector = TRY(loadCompiler())->inspector();
  if (line.verifyIr) return verifyAll(line, inspector, methods);
  if (line.printChanged || line.remarks) return printReports(line, inspector, methods);
  return printListing(line, input, TRY(inspector.list(methods, stage)), methods);
}

} // namespace jaot
