// Flight recordings. The JDK's jdk.jfr keeps the settings and writes a program's own events; the VM adds its events and
// the constants that all refer to, and makes the files. See docs/tools.md.
#pragma once

#include "runtime/base/Result.h"

namespace jaot::recorder {

constexpr std::string_view kModule = "jdk.jfr";

/// Starts the recordings that `vmOptions` ask for.
Result<> startAll();

// These two are for the classes of jdk.jfr.internal.dcmd, by their simple names.
Result<std::string> runCommand(std::string_view klass, std::string_view source, std::string_view arguments,
                               char separator);
Result<std::string> helpOf(std::string_view klass);

} // namespace jaot::recorder
