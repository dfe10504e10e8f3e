#include "driver/common/Spelling.h"

#include <algorithm>
#include <cctype>

namespace jaot {
namespace {

/// The edit distance: how many letters must be added, dropped, changed or swapped with the next, whatever their case.
size_t editsBetween(std::string_view from, std::string_view to) {
  auto isSame = [&](size_t i, size_t j) {
    return std::tolower(static_cast<uint8_t>(from[i - 1])) == std::tolower(static_cast<uint8_t>(to[j - 1]));
  };
  std::vector edits(from.size() + 1, std::vector<size_t>(to.size() + 1));
  for (size_t i = 0; i <= from.size(); ++i)
    for (size_t j = 0; j <= to.size(); ++j) {
      size_t& best = edits[i][j] = i + j;
      if (i && j) best = std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + !isSame(i, j)});
      if (i > 1 && j > 1 && isSame(i, j - 1) && isSame(i - 1, j)) best = std::min(best, edits[i - 2][j - 2] + 1);
    }
  return edits.back().back();
}

} // namespace

std::string suggestionFor(std::string_view typed, const Words& names) {
  // Estimates of what is still a slip of the fingers. The last only bounds the work.
  constexpr size_t kMostEdits = 3, kLettersPerEdit = 3, kShortestPrefix = 4, kLongest = 100;
  if (typed.size() > kLongest) return {};
  std::string suggestion;
  size_t fewest = std::min(typed.size() / kLettersPerEdit, kMostEdits) + 1;
  for (const std::string& name : names) {
    size_t edits = typed.size() >= kShortestPrefix && name.starts_with(typed) ? 1 : editsBetween(typed, name);
    if (edits >= fewest) continue;
    fewest = edits;
    suggestion = concat("; did you mean ", name, '?');
  }
  return suggestion;
}

} // namespace jaot
