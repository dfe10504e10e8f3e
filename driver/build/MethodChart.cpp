#include "driver/build/MethodChart.h"

#include "driver/build/Charts.h"
#include "driver/setup/Display.h"
#include "runtime/linking/Modules.h"

#include <array>
#include <map>

namespace jaot {
namespace {

Colour kindOf(const Method& method) {
  if (!method.compiled) return BytecodeColour;
  return method.compiled->tier == Tier::Baseline ? BaselineColour : OptimisedColour;
}

std::string_view reasonText(const Method& method) {
  using enum TierReason;
  if (method.isClassInitializer && method.holder->isInitialized() && !method.compiled) return "it has run already";
  switch (method.tierReason) {
  case NotReached: return "no likely call of it was found";
  case BusyInProfile: return "a profile shows it to be busy";
  case ExpectedHot: return "it is expected to be busy";
  case ExpectedWarm: return "it is expected to run";
  case Intrinsic: return "it is an intrinsic";
  case UserPasses: return "all code goes through the given passes";
  case SeldomRuns: return "it is expected to run seldom";
  case RunsOnce: return "it runs once";
  case TooLarge: return "it is too large for the optimiser";
  case OptimizerBudgetSpent: return "busier methods took the optimiser's budget";
  case BudgetSpent: return "likelier methods took the budget";
  case AwaitsLoader: return "its loader may get only optimised code, whose budget was spent";
  case Declined: return "the compiler declined it";
  }
  return {};
}

std::string itemOf(const Method& method) {
  constexpr std::string_view kKinds[] = {"optimised", "compiled quickly", "bytecode"};
  Colour kind = kindOf(method);
  return concat("<li class=\"c", size_t{kind}, "\">", html(concat(method.name, method.descriptor)), ": ", kKinds[kind],
                ", ", method.compiled ? method.compiled->size : method.code().length, " bytes; ", reasonText(method),
                "</li>\n");
}

/// Methods, counted by the kind of their code, under the names of their group, package and class.
struct Tally {
  std::array<size_t, BytecodeColour + 1> counts{};
  uint64_t codeBytes = 0;
  std::map<std::string, Tally> parts;
  std::string items;

  void add(const Method& method, std::span<const std::string> path) {
    ++counts[kindOf(method)];
    codeBytes += method.compiled ? method.compiled->size : 0;
    if (path.empty())
      items += itemOf(method);
    else
      parts[path[0]].add(method, path.subspan(1));
  }

  std::string details() const {
    if (!items.empty()) return concat("<ul>\n", items, "</ul>\n");
    std::vector<Bar> bars;
    bars.reserve(parts.size());
    for (const auto& [name, part] : parts)
      bars.push_back({.label = name,
                      .amounts = {part.counts.begin(), part.counts.end()},
                      .figure = concat(part.counts[OptimisedColour], " / ", part.counts[BaselineColour], " / ",
                                       part.counts[BytecodeColour], ", ", sizeText(part.codeBytes)),
                      .details = part.details()});
    return chartOf(largestFirst(std::move(bars)));
  }
};

} // namespace

std::string methodChart(const Compilation& compiled) {
  Tally tally;
  size_t prepared = 0;
  forEachClass([&](Class* klass) {
    std::string package = dottedName(packageOf(klass->name));
    Words path{"", package.empty() ? "(no package)" : package, klass->stableName()};
    for (const Method& method : klass->methods) {
      if (method.kind != MethodKind::Bytecode && !method.compiled) continue;
      bool wasPrepared = method.compiled && method.compiled->start < compiled.statistics.firstAddress;
      prepared += wasPrepared;
      path[0] = !isOfJdk(klass->module) ? "The program" : wasPrepared ? "The JDK, compiled beforehand" : "The JDK";
      tally.add(method, path);
    }
  });
  return concat("<p id=\"counts\">This build had ", html(compiled.summary()), ". Another ", prepared,
                " were compiled beforehand, when the JDK was prepared.</p>\n", tally.details());
}

} // namespace jaot
