#include "driver/common/TieringOption.h"

#include "driver/common/Messages.h"
#include "driver/common/Spelling.h"

#include <algorithm>

namespace jaot {
namespace {

/// Low enough that neither a counter nor a product of two settings overflows.
constexpr uint32_t kLargest = 100'000'000, kLargestFactor = 40;

struct Setting {
  std::string_view name;
  uint32_t TieringSettings::* member;
  uint32_t least, most = kLargest;
};

#define SETTING(name, ...) {#name, &TieringSettings::name, __VA_ARGS__}
constexpr Setting kSettings[] = {
    SETTING(counterLimit, 1),
    SETTING(profilingBudget, 1),
    SETTING(overflowsToMature, 1),
    SETTING(matureBudget, 1),
    SETTING(backEdgesToReachOsr, 0),
    SETTING(callsToProfileCallee, 0),
    SETTING(thousandCountsBenefit, 1, 1'000'000),
    SETTING(exitBenefit, 1),
    SETTING(baselineSampleBenefit, 1),
    SETTING(lightSampleBenefit, 1),
    SETTING(savedSampleBenefit, 1),
    SETTING(backlogPerThread, 1),
    SETTING(maxCompilerThreads, 1, 64),
    SETTING(recompileCostDivisor, 1),
    SETTING(shortQueue, 0),
    SETTING(startBenefit, 0),
    SETTING(earlyStartBenefit, 0),
    SETTING(samplingDelay, 0),
    SETTING(executableDelayFactor, 0, kLargestFactor),
    SETTING(exitsToRecompile, 1),
    SETTING(speculativeRecompiles, 0),
    SETTING(maxRecompiles, 0, 1000),
    SETTING(maxWithdrawals, 0),
    SETTING(leaveCostPercent, 0),
};

Error unknownSetting(std::string_view name) {
  Words names;
  for (const Setting& setting : kSettings) names.emplace_back(setting.name);
  std::string suggestion = suggestionFor(name, names);
  return failure("there is no setting '", name, "'",
                 suggestion.empty() ? concat("; the settings are ", joinWith(names, ", ")) : suggestion);
}

} // namespace

Checked<> applyTieringPairs(std::string_view pairs, TieringSettings& settings) {
  for (std::string_view pair : splitAt(pairs, ',')) {
    size_t equals = pair.find('=');
    if (equals == pair.npos) return failure("'", pair, "' is not of the form NAME=VALUE");
    std::string_view name = pair.substr(0, equals);
    const Setting* setting = std::ranges::find(kSettings, name, &Setting::name);
    if (setting == std::end(kSettings)) return unknownSetting(name);
    uint32_t value = 0;
    if (!parseNumber(pair.substr(equals + 1), value) || value < setting->least || value > setting->most)
      return failure(name, " must be a whole number from ", setting->least, " to ", setting->most);
    settings.*setting->member = value;
  }
  return {};
}

void setCompileThreshold(size_t calls, TieringSettings& settings) {
  size_t limit = std::min<size_t>(calls, UINT32_MAX) * kCallWeight;
  settings.counterLimit = std::clamp<size_t>(limit, 1, kLargest);
}

} // namespace jaot
