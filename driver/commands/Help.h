#pragma once

#include "driver/commands/Commands.h"

namespace jaot {

std::string generalHelp();
std::string helpFor(const CommandInfo& info);

} // namespace jaot
