#include "driver/trace/Lives.h"

#include "driver/common/Files.h"
#include "driver/inspect/PageData.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "runtime/execution/Jit.h"
#include "runtime/model/Profile.h"

namespace jaot::trace {
namespace {

Json profileJson(const Method* method) {
  const Profile* profile = method->profile();
  if (!profile) return {};
  Json sites = Json::array();
  profile->forEachSite(method, [&](const Instruction& instruction, std::span<uint32_t> counts) {
    Json receivers = Json::array();
    if (instruction.is(OpcodeInfo::kInvokes))
      for (auto [klass, count] : profile->callAt(instruction.bci).receivers)
        if (klass) receivers.push_back({displayText(klass->stableName()), count});
    sites.push_back({{"offset", instruction.bci},
                     {"counts", std::vector(counts.begin(), counts.end())},
                     {"receivers", std::move(receivers)}});
  });
  return {{"calls", profile->calls}, {"sites", std::move(sites)}};
}

} // namespace

void Lives::start() {
  codeListener = this;
  host.loadCompiler = loadCompilerForJit;
  vmOptions.mode = ExecutionMode::Mixed;
  vmOptions.tiering.makeRepeatable();
  jit::initialize();
}

Checked<std::string> Lives::document() const {
  std::string text = TRY(readDescriptor(file_));
  // The child may have ended within an event.
  text.resize(text.rfind('\n') + 1);
  std::ranges::replace(text, '\n', ',');
  return concat('[', text.substr(0, text.size() - 1), ']');
}

void Lives::beforeCompile(const CompileRequest& request) {
  if (!selects_(*request.method)) return;
  decisions_ = {{"profile", profileJson(request.method)}, {"calls", Json::array()}, {"assumptions", Json::array()}};
  Checked<Decisions> decisions = (*loadCompiler())->inspector().decisionsFor(request);
  if (!decisions.ok()) return;
  for (const Remark& call : decisions->calls) decisions_["calls"].push_back(remarkJson(call));
  for (const AssumptionRemark& each : decisions->assumptions) decisions_["assumptions"].push_back(assumptionJson(each));
}

void Lives::compiled(const CompiledCode& code) {
  Json event = code.tier == Tier::Baseline ? Json() : decisions_;
  event["bytes"] = code.size;
  write("compiled", code, std::move(event));
}

void Lives::exited(const CompiledCode& code, const Method& method, unsigned bci) {
  if (std::lock_guard guard(lock_); !exits_.emplace(&code, &method, bci).second) return;
  write("exit", code,
        {{"offset", bci},
         {"inlined", &method == code.method ? "" : displayText(method.qualifiedName())},
         {"isWithdrawn", code.state == CodeState::Withdrawn}});
}

void Lives::withdrawn(const CompiledCode& code, std::string_view reason) {
  write("withdrawn", code, {{"reason", displayText(reason)}});
}

void Lives::write(std::string_view kind, const CompiledCode& code, Json event) const {
  if (!selects_(*code.method)) return;
  constexpr std::string_view kTiers[] = {"baseline", "light", "hot"};
  event["kind"] = kind;
  event["method"] = displayText(code.method->qualifiedName());
  event["tier"] = kTiers[static_cast<size_t>(code.tier)];
  if (code.osrBci != kWholeMethod) event["loop"] = code.osrBci;
  writeAll(file_, bytesOf(jsonText(event) + '\n'));
}

} // namespace jaot::trace
