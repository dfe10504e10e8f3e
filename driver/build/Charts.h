// The bar charts of a build's report, as HTML with SVG in it.
#pragma once

#include "frontend/support/Support.h"

#include <vector>

namespace jaot {

/// Makes text fit to stand in the page.
std::string html(std::string_view text);
/// With two places.
std::string decimal(double value);

/// Each has a class in report.html.
enum Colour : uint8_t { OptimisedColour, BaselineColour, BytecodeColour, SpaceColour, TimeColour };

struct Bar {
  std::string label;
  /// The segments of the row's bar, in consecutive colours from `colour`.
  std::vector<double> amounts;
  std::string figure;
  Colour colour = OptimisedColour;
  /// Markup that the row opens to show.
  std::string details;

  double total() const;
};

std::string chartOf(const std::vector<Bar>& bars);
std::vector<Bar> largestFirst(std::vector<Bar> bars);

} // namespace jaot
