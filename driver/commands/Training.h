// Runs a program in order to record a profile for its build.
#pragma once

#include "driver/setup/CommandLine.h"

namespace jaot {

/// Gives the profile, as `readProfile` does.
Checked<std::string> train(CommandLine line, std::string_view arguments);

} // namespace jaot
