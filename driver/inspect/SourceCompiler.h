// Making class files of a source file, with the JDK's javac.
#pragma once

#include "driver/setup/Jdk.h"

namespace jaot {

/// Compiles a file, and the sources beside it that it uses, with debug information. Gives the folder of the classes.
/// javac's messages go to standard error.
Checked<std::string> compileSource(const Jdk& jdk, const std::string& file,
                                   const std::optional<std::string>& classPath);

} // namespace jaot
