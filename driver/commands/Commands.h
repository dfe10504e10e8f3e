// jaot's commands. Each gives the process's exit code, or an error for its caller to report.
#pragma once

#include "driver/commands/CommandLine.h"

namespace jaot {

Checked<int> runCommand(const CommandLine& line);
Checked<int> buildCommand(const CommandLine& line);
Checked<int> irCommand(const CommandLine& line);
Checked<int> layoutCommand(const CommandLine& line);
Checked<int> traceCommand(const CommandLine& line);
Checked<int> exploreCommand(const CommandLine& line);

/// "jaot" and its version.
std::string_view productVersion();

} // namespace jaot
