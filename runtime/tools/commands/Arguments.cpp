#include "runtime/tools/commands/Arguments.h"

#include "runtime/java/Exceptions.h"

#include <algorithm>

namespace jaot::commands {

Result<Arguments> Arguments::parse(std::string_view text, std::span<const Parameter> parameters) {
  std::optional<Words> words = splitOutsideQuotes(text);
  if (!words) return throwIllegalArgument("Format error in diagnostic command arguments");
  Arguments arguments;
  for (const std::string& word : *words) {
    size_t equals = word.find('=');
    auto parameter = std::ranges::find(parameters, word.substr(0, equals), &Parameter::name);
    std::string value = equals == word.npos ? "" : word.substr(equals + 1);
    if (parameter == parameters.end() || (parameter->isPositional() && equals == word.npos)) {
      auto isFree = [&](const Parameter& each) { return each.isPositional() && !arguments.has(each.name); };
      parameter = word.starts_with('-') ? parameters.end() : std::ranges::find_if(parameters, isFree);
      value = word;
    }
    if (parameter == parameters.end())
      return throwIllegalArgument(concat("Unknown argument '", word.substr(0, equals), "' in diagnostic command."));
    if (parameter->kind == Parameter::Kind::Switch && value.empty()) value = "true";
    if (parameter->kind == Parameter::Kind::Switch && value != "true" && value != "false")
      return throwIllegalArgument(concat("The argument '", parameter->name, "' must be true or false."));
    if (!arguments.values_.emplace(parameter->name, value).second)
      return throwIllegalArgument("Duplicates in diagnostic command arguments");
  }
  for (const Parameter& parameter : parameters)
    if (parameter.kind == Parameter::Kind::RequiredPositional && !arguments.has(parameter.name))
      return throwIllegalArgument(concat("The argument '", parameter.name, "' is mandatory."));
  return arguments;
}

} // namespace jaot::commands
