// The JSON of the inspection commands: see docs/inspection.md. Text from a class file goes through `displayText`.
#pragma once

#include "frontend/support/Support.h"

#include <nlohmann/json.hpp>

namespace jaot {

struct Method;

using Json = nlohmann::ordered_json;

/// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string jsonText(const Json& value);
Checked<> printJson(const Json& document);

/// An object with the "class", "name" and "descriptor" of a method.
Json methodJson(const Method& method);

/// A string as it is, and any other value as JSON writes it.
std::string plainText(const Json& value);
/// `methodJson` as "Shapes.area(DD)D".
std::string methodTitle(const Json& method);

} // namespace jaot
