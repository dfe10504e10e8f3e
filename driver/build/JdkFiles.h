#pragma once

#include "driver/build/ModuleChoice.h"
#include "driver/build/PackageWriter.h"
#include "driver/setup/Jdk.h"

namespace jaot {

/// Adds the JDK's files, the JIT and their licence notices. The large ones are packed, which the cache remembers.
Checked<> addJdk(PackageWriter& package, const Jdk& jdk, const ModuleChoice& modules, bool withJit);

} // namespace jaot
