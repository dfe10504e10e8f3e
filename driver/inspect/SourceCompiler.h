// Making class files of a source file, with the JDK's javac.
#pragma once

#include "driver/commands/Jdk.h"

namespace jaot {

/// A new folder that is removed once this process and its forks have ended, however they end.
Checked<std::string> makeScratchFolder();

/// Compiles a file, and the sources beside it that it uses, with debug information. Gives the folder of the classes.
/// javac's messages go to standard error.
Checked<std::string> compileSource(const Jdk& jdk, const std::string& file,
                                   const std::optional<std::string>& classPath);

} // namespace jaot
