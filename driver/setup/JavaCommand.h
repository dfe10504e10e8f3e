// What `java` does with its command line, for `jaot run` and for an executable that stands in for bin/java.
#pragma once

#include "driver/setup/CommandLine.h"

namespace jaot {

/// Returns only if no VM is needed, or on an error. `chooseSnapshot` is called once the options are final.
Checked<int> runAsJava(const CommandLine& line, std::string_view versionText,
                       FunctionRef<std::optional<SnapshotFile>(Launch&)> chooseSnapshot);

} // namespace jaot
