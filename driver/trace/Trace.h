#pragma once

#include "driver/inspect/Input.h"

namespace jaot {

/// Runs the program in a child process, and gives the document of `jaot trace --json`. No VM may have started.
Checked<std::string> recordTrace(const Input& input, const CommandLine& line);
/// Runs the program and prints its steps, as text or as that document. Gives its exit status.
Checked<int> printTrace(const Input& input, const CommandLine& line);

} // namespace jaot
