#pragma once

#include "driver/build/ModuleChoice.h"
#include "driver/setup/Jdk.h"

#include <map>

namespace jaot {

/// A CycloneDX 1.5 document for an executable, with the jars among the `programFiles` of its PackageWriter. It has no
/// time and no random number, so that it is as reproducible as the executable.
Checked<std::string> sbomOf(const std::string& executable, const std::map<std::string, std::string>& programFiles,
                            const Jdk& jdk, const ModuleChoice& modules, bool withJit);

} // namespace jaot
