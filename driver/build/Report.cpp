#include "driver/build/Report.h"

#include "driver/build/Charts.h"
#include "driver/build/MethodChart.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "runtime/linking/EarlyClasses.h"
#include "runtime/linking/Modules.h"
#include "runtime/memory/Sections.h"

#include <algorithm>
#include <filesystem>
#include <openssl/evp.h>
#include <openssl/sha.h>

namespace jaot {
namespace {

constexpr size_t kMostRows = 12;

Bar sizeBar(std::string label, uint64_t bytes) {
  return {std::move(label), {static_cast<double>(bytes)}, sizeText(bytes), SpaceColour};
}

std::string metadataChart(uint64_t total) {
  using enum MetadataSection;
  constexpr std::pair<MetadataSection, std::string_view> kNames[] = {
      {Classes, "classes and their virtual tables"},
      {Methods, "methods"},
      {MethodData, "methods' counters"},
      {Fields, "fields"},
      {Pools, "constant pools"},
      {Names, "names and descriptors"},
      {ClassFiles, "bytecode, strings and attributes"},
      {Code, "descriptions of compiled code and its calls"}};
  static_assert(std::size(kNames) == static_cast<size_t>(Count));
  std::vector<Bar> bars;
  for (auto [section, name] : kNames) {
    uint64_t bytes = std::min<uint64_t>(sizeOfSection(section), total);
    total -= bytes;
    bars.push_back(sizeBar(std::string(name), bytes));
  }
  bars.push_back(sizeBar("other tables, and padding", total));
  return chartOf(largestFirst(bars));
}

std::string sizeChart(std::span<const SizedPart> sizes) {
  std::map<std::string_view, std::vector<SizedPart>> groups;
  for (const SizedPart& part : sizes)
    if (part.bytes) groups[part.group].push_back(part);
  std::vector<Bar> bars;
  for (auto& [group, parts] : groups) {
    std::ranges::sort(parts, std::greater(), &SizedPart::bytes);
    size_t shown = parts.size() > kMostRows + 1 ? kMostRows : parts.size();
    std::vector<Bar> largest;
    for (const SizedPart& part : std::span(parts).first(shown)) {
      largest.push_back(sizeBar(part.name, part.bytes));
      if (part.isMetadata) largest.back().details = metadataChart(part.bytes);
    }
    if (std::span rest = std::span(parts).subspan(shown); !rest.empty())
      largest.push_back(sizeBar(concat(rest.size(), " smaller files"), totalOf(rest)));
    bars.push_back(sizeBar(std::string(group), totalOf(parts)));
    bars.back().details = chartOf(largest);
  }
  return chartOf(largestFirst(bars));
}

std::string timeChart(std::span<const progress::TimedStep> steps) {
  std::vector<Bar> bars;
  for (const auto& [title, seconds] : steps) bars.push_back({title, {seconds}, decimal(seconds) + " s", TimeColour});
  return chartOf(bars);
}

std::string initializerChart() {
  std::vector<Bar> bars;
  for (bool ofJdk : {false, true})
    for (bool hasRun : {true, false}) {
      Words lines;
      for (const auto& [klass, refusal] : *earlyVerdicts)
        if (isOfJdk(klass->module) == ofJdk && refusal.empty() == hasRun)
          lines.push_back(html(concat(klass->stableName(), hasRun ? "" : ": it ", refusal)));
      if (lines.empty()) continue;
      std::ranges::sort(lines);
      bars.push_back(
          {concat(ofJdk ? "The JDK's, " : "The program's, ", hasRun ? "run by the build" : "left to the run"),
           {static_cast<double>(lines.size())},
           concat(lines.size()),
           hasRun ? OptimisedColour : BytecodeColour,
           concat("<ul>\n<li>", joinWith(lines, "</li>\n<li>"), "</li>\n</ul>\n")});
    }
  return chartOf(bars);
}

std::string summaryOf(const BuildFacts& facts) {
  double seconds = 0;
  for (const progress::TimedStep& step : facts.steps) seconds += step.seconds;
  Words modules(facts.modules.kept.begin(), facts.modules.kept.end());
  return html(concat(sizeText(totalOf(facts.sizes)), ", built in ", decimal(seconds), " s by ", productVersion(),
                     ", with OpenJDK ", facts.jdk.version,
                     modules.empty() ? " and all its modules" : " and its modules " + joinWith(modules, ", "), '.'));
}

/// As a Content-Security-Policy names it, so that no other script can run.
std::string hashOfScript(std::string_view form) {
  constexpr std::string_view kStart = "<script>";
  std::string_view script = form.substr(0, form.rfind("</script>"));
  script.remove_prefix(std::min(script.rfind(kStart) + kStart.size(), script.size()));
  uint8_t digest[SHA256_DIGEST_LENGTH], text[2 * sizeof digest];
  SHA256(bytesOf(script).data(), script.size(), digest);
  return concat("'sha256-", textOf(Bytes(text, EVP_EncodeBlock(text, digest, sizeof digest))), '\'');
}

} // namespace

Checked<std::string> reportPage(const BuildFacts& facts) {
  std::string form = TRY(readFile(reportPath())), page;
  const std::map<std::string, std::string, std::less<>> parts = {
      {"script", hashOfScript(form)},
      {"name", html(std::filesystem::path(facts.executable).filename().native())},
      {"summary", summaryOf(facts)},
      {"sizes", sizeChart(facts.sizes)},
      {"times", timeChart(facts.steps)},
      {"initialisers", facts.compiled ? initializerChart() : "<p>None ran.</p>"},
      {"methods", facts.compiled ? methodChart(*facts.compiled)
                                 : "<p>None: with these module options the program relies on the JIT.</p>"}};
  size_t done = 0;
  for (size_t mark; (mark = form.find("{{", done)) != form.npos;) {
    size_t end = form.find("}}", mark);
    auto part = parts.find(form.substr(mark + 2, end - mark - 2));
    if (part == parts.end()) return failure(reportPath(), " is damaged");
    page += form.substr(done, mark - done) + part->second;
    done = end + 2;
  }
  return page + form.substr(done);
}

} // namespace jaot
