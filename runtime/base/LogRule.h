// The syntax of -Xlog: SELECTIONS:OUTPUT:DECORATORS:OPTIONS, where every part may be left out.
#pragma once

#include "frontend/support/Text.h"

#include <bitset>
#include <optional>
#include <vector>

namespace jaot::logging {

/// In the order in which a line shows them. Each has a long name and a short one.
constexpr std::pair<std::string_view, std::string_view> kDecorators[] = {
    {"time", "t"},          {"utctime", "utc"},  {"uptime", "u"},       {"timemillis", "tm"},
    {"uptimemillis", "um"}, {"timenanos", "tn"}, {"uptimenanos", "un"}, {"hostname", "hn"},
    {"pid", "p"},           {"tid", "ti"},       {"level", "l"},        {"tags", "tg"}};
using Decorators = std::bitset<std::size(kDecorators)>;

struct Selection {
  std::string text;
  /// Sorted. Empty for "all".
  Words tags;
  bool allowsMoreTags = false;
  /// Whether its level lets "info" through.
  bool isOn = true;

  /// The topic's tags have commas between them.
  bool matches(std::string_view topic) const;
};

struct Rule {
  std::vector<Selection> selections;
  /// "stdout", "stderr", or "file=" and a path.
  std::string output = "stdout";
  std::optional<Decorators> decorators;
  unsigned fileCount = 5;
  size_t fileBytes = size_t{20} << 20;
};

Checked<Rule> parseRule(std::string_view text);

} // namespace jaot::logging
