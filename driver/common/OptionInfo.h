#pragma once

#include "frontend/support/Text.h"

namespace jaot {

/// What the help, the manual page, the completions and the suggestions know about an option.
struct OptionInfo {
  /// As they are typed.
  Words names;
  /// What follows a name, with a space first if that is the next word: " FILE" or "SIZE".
  std::string value;
  /// Empty for an option that is accepted, and not listed.
  std::string_view description;
  /// The usual values, if they are few.
  Words choices;

  bool takesNextWord() const { return value.starts_with(' '); }
};

inline Words namesOf(std::span<const OptionInfo> options) {
  Words names;
  for (const OptionInfo& option : options) names.insert(names.end(), option.names.begin(), option.names.end());
  return names;
}

} // namespace jaot
