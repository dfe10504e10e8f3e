// The stages before LLVM. Each gives `methodJson` with its own members added, and its text is made from that.
#pragma once

#include "driver/inspect/Json.h"

namespace jaot {

/// Works on a method that does not verify, too.
Checked<Json> bytecodeJson(const Method& method);
std::string bytecodeText(const Json& method);

// These link the method's class.

Checked<Json> typesJson(const Method& method);
std::string typesText(const Json& method);

Checked<Json> cfgJson(const Method& method);
std::string cfgText(const Json& method);

} // namespace jaot
