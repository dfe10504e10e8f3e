#include "driver/build/Report.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "runtime/linking/EarlyClasses.h"
#include "runtime/linking/Modules.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <numeric>
#include <ranges>

namespace jaot {
namespace {

constexpr size_t kMostRows = 12;

std::string html(std::string_view text) {
  std::string escaped;
  for (char letter : displayText(text))
    escaped += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : letter == '&' ? "&amp;" : concat(letter);
  return escaped;
}

std::string decimal(double value) {
  auto hundredths = static_cast<int64_t>(value * 100 + 0.5); // NOLINT(bugprone-incorrect-roundings): never negative
  return concat(hundredths / 100, '.', hundredths / 10 % 10, hundredths % 10);
}

struct Bar {
  std::string label;
  /// The segments of the row's bar, in consecutive colours from `colour`.
  std::vector<double> amounts;
  std::string figure;
  size_t colour = 0;
  /// Markup that the row opens to show.
  std::string details;

  double total() const { return std::accumulate(amounts.begin(), amounts.end(), 0.0); }
};

std::string rowOf(const Bar& bar, double scale) {
  std::string row = concat("<span class=\"label\">", html(bar.label), "</span><svg aria-hidden=\"true\">");
  double start = 0;
  for (size_t i = 0; i < bar.amounts.size(); start += bar.amounts[i++])
    row += concat("<rect class=\"c", bar.colour + i, "\" x=\"", decimal(100 * start / scale), "%\" width=\"",
                  decimal(100 * bar.amounts[i] / scale), "%\" height=\"100%\"/>");
  row += concat("</svg><span class=\"figure\">", bar.figure, "</span>");
  if (bar.details.empty()) return concat("<div class=\"row\">", row, "</div>\n");
  return concat("<details><summary class=\"row\">", row, "</summary>\n", bar.details, "</details>\n");
}

std::string chartOf(const std::vector<Bar>& bars) {
  double scale = 1e-9;
  for (const Bar& bar : bars) scale = std::max(scale, bar.total());
  std::string chart;
  for (const Bar& bar : bars) chart += rowOf(bar, scale);
  return chart;
}

std::vector<Bar> largestFirst(std::vector<Bar> bars) {
  std::ranges::sort(bars, {}, [](const Bar& bar) { return std::pair(-bar.total(), std::string_view(bar.label)); });
  return bars;
}

Bar sizeBar(std::string label, uint64_t bytes) {
  return {std::move(label), {static_cast<double>(bytes)}, sizeText(bytes), 3};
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
    for (const SizedPart& part : std::span(parts).first(shown)) largest.push_back(sizeBar(part.name, part.bytes));
    if (std::span rest = std::span(parts).subspan(shown); !rest.empty())
      largest.push_back(sizeBar(concat(rest.size(), " smaller files"), totalOf(rest)));
    bars.push_back(sizeBar(std::string(group), totalOf(parts)));
    bars.back().details = chartOf(largest);
  }
  return chartOf(largestFirst(bars));
}

std::string timeChart(std::span<const progress::TimedStep> steps) {
  std::vector<Bar> bars;
  for (const auto& [title, seconds] : steps) bars.push_back({title, {seconds}, decimal(seconds) + " s", 4});
  return chartOf(bars);
}

enum CodeKind : uint8_t { Optimised, Baseline, Bytecode, KindCount };

CodeKind codeKindOf(const Method& method) {
  return !method.compiled ? Bytecode : method.compiled->tier == Tier::Baseline ? Baseline : Optimised;
}

/// Methods, counted by the kind of their code, under the names of their package, class and so on.
struct Tally {
  std::array<size_t, KindCount> counts{};
  uint64_t codeBytes = 0;
  std::map<std::string, Tally> parts;
  std::string methods;

  void add(const Method& method, std::span<const std::string> path, bool namesMethods) {
    ++counts[codeKindOf(method)];
    codeBytes += method.compiled ? method.compiled->size : 0;
    if (!path.empty()) return parts[path[0]].add(method, path.subspan(1), namesMethods);
    constexpr std::string_view kCodeKinds[] = {"optimised", "compiled quickly", "bytecode"};
    if (namesMethods)
      methods += concat("<li class=\"c", size_t{codeKindOf(method)}, "\">",
                        html(concat(method.name, method.descriptor)), ": ", kCodeKinds[codeKindOf(method)], "</li>\n");
  }

  std::string details() const {
    std::vector<Bar> bars;
    bars.reserve(parts.size());
    for (const auto& [name, part] : parts)
      bars.push_back({name,
                      {part.counts.begin(), part.counts.end()},
                      concat(part.counts[Optimised], " / ", part.counts[Baseline], " / ", part.counts[Bytecode], ", ",
                             sizeText(part.codeBytes)),
                      0,
                      part.details()});
    return methods.empty() ? chartOf(largestFirst(bars)) : concat("<ul>\n", methods, "</ul>\n");
  }
};

std::string methodChart() {
  Tally tally;
  forEachClass([&](Class* klass) {
    std::string package = dottedName(packageOf(klass->name));
    bool isOfProgram = klass->module && !isOfJdk(klass->module);
    Words path = isOfProgram ? Words{"The program", package.empty() ? "(no package)" : package, klass->stableName()}
                             : Words{"The JDK's loaded classes", package};
    for (const Method& method : klass->methods)
      if (method.kind == MethodKind::Bytecode) tally.add(method, path, isOfProgram);
  });
  return tally.details();
}

std::string initializerChart() {
  std::map<std::string_view, Words> groups;
  for (const auto& [klass, refusal] : *earlyVerdicts) {
    constexpr std::string_view kGroups[2][2] = {{"The program's, run by the build", "The program's, left to the run"},
                                                {"The JDK's, run by the build", "The JDK's, left to the run"}};
    groups[kGroups[isOfJdk(klass->module)][!refusal.empty()]].push_back(
        html(concat(klass->stableName(), refusal.empty() ? "" : ": it ", refusal)));
  }
  std::vector<Bar> bars;
  for (auto& [group, lines] : std::views::reverse(groups)) {
    std::ranges::sort(lines);
    bars.push_back({std::string(group),
                    {static_cast<double>(lines.size())},
                    concat(lines.size()),
                    group.ends_with("build") ? Optimised : Bytecode,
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

} // namespace

Checked<std::string> reportPage(const BuildFacts& facts) {
  const std::map<std::string, std::string, std::less<>> parts = {
      {"name", html(std::filesystem::path(facts.executable).filename().native())},
      {"summary", summaryOf(facts)},
      {"sizes", sizeChart(facts.sizes)},
      {"times", timeChart(facts.steps)},
      {"initialisers", facts.hasSnapshot ? initializerChart() : "<p>None ran.</p>"},
      {"methods",
       facts.hasSnapshot ? methodChart() : "<p>None: with these module options the program relies on the JIT.</p>"}};
  std::string form = TRY(readFile(reportPath())), page;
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
