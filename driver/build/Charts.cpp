#include "driver/build/Charts.h"

#include "driver/setup/Display.h"

#include <algorithm>
#include <numeric>

namespace jaot {
namespace {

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

} // namespace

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

double Bar::total() const { return std::accumulate(amounts.begin(), amounts.end(), 0.0); }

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

} // namespace jaot
