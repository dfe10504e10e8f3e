#pragma once

#include "frontend/support/Support.h"

#include <charconv>
#include <cmath>

namespace jaot {

/// The fewest digits that give the same float or double back. Only a finite number gets the suffix.
template <class Number> std::string floatingText(Number number, std::string_view suffix = {}) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  char buffer[32];
  std::string_view digits(buffer, std::to_chars(buffer, std::end(buffer), number).ptr);
  return concat(digits, digits.find_first_of(".e") == digits.npos ? ".0" : "", suffix);
}

} // namespace jaot
