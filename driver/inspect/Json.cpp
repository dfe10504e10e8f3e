#include "driver/inspect/Json.h"

#include "driver/setup/Display.h"
#include "runtime/model/Class.h"

namespace jaot {

std::string jsonText(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

Checked<> printJson(const Json& document) { return printOutput(jsonText(document) + '\n'); }

Json methodJson(const Method& method) {
  return {{"class", displayText(method.holder->externalName())},
          {"name", displayText(method.name)},
          {"descriptor", displayText(method.descriptor)}};
}

std::string plainText(const Json& value) { return value.is_string() ? value.get<std::string>() : jsonText(value); }

std::string methodTitle(const Json& method) {
  return concat(plainText(method["class"]), '.', plainText(method["name"]), plainText(method["descriptor"]));
}

} // namespace jaot
