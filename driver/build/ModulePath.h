// Programs with a module path, or with other options that shape the boot layer.
#pragma once

#include "driver/build/ModuleChoice.h"
#include "driver/build/Outputs.h"
#include "driver/build/PackageWriter.h"
#include "driver/setup/Images.h"

namespace jaot {

/// Whether `vmOptions` name a module path, or the program is a module.
bool usesModulePath(const CommandLine& line);

/// Has the JDK resolve the modules and check the main class, in a child process, and adds them to the program. None of
/// the program runs.
Checked<> resolveModules(const CommandLine& line, Program& program);

/// Adds the module path to the executable, and makes the option in `vmOptions` name it there.
Checked<> embedModulePath(PackageWriter& package, const Outputs& outputs);

/// Afterwards: gives `vmOptions` the module options that the executable will have, and says how to boot for them.
/// Nothing if no snapshot can serve them.
std::optional<BootSettings> settleBootLayer(const CommandLine& line, const Program& program,
                                            const ModuleChoice& modules);

} // namespace jaot
