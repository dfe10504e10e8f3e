// The words of a diagnostic command, as jcmd passes them.
#pragma once

#include "frontend/support/Text.h"
#include "runtime/base/Result.h"

#include <map>

namespace jaot::commands {

struct Parameter {
  enum class Kind : uint8_t { Switch, Option, Positional, RequiredPositional };
  std::string_view name;
  Kind kind;
  std::string_view description;

  bool isPositional() const { return kind >= Kind::Positional; }
};

class Arguments {
public:
  /// Throws IllegalArgumentException unless the text suits the parameters.
  static Result<Arguments> parse(std::string_view text, std::span<const Parameter> parameters);

  bool has(std::string_view name) const { return values_.contains(name); }
  bool isOn(std::string_view name) const { return has(name) && (*this)[name] == "true"; }
  /// Empty if it was not given.
  std::string operator[](std::string_view name) const { return has(name) ? values_.at(name) : std::string(); }

  /// All of it, for a command that the class library parses.
  std::string text;

private:
  std::map<std::string_view, std::string> values_;
};

} // namespace jaot::commands
