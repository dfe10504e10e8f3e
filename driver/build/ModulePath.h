// Programs with a module path. The JDK resolves modules as it boots, so their executables boot cold.
#pragma once

#include "driver/build/Outputs.h"
#include "driver/build/PackageWriter.h"

namespace jaot {

/// Whether `vmOptions` name a module path, or the program is a module.
bool usesModulePath(const CommandLine& line);

/// Has the JDK resolve the modules and check the main class, in a child process. None of the program runs.
Checked<> checkModularProgram(const CommandLine& line);

/// Adds the module path to the executable, and makes the option in `vmOptions` name it there.
Checked<> embedModulePath(PackageWriter& package, const Outputs& outputs);

} // namespace jaot
