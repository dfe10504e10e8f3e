// The part of a build that needs a VM.
#pragma once

#include "driver/build/ModuleChoice.h"
#include "driver/common/ProfileFile.h"
#include "driver/setup/Jdk.h"

namespace jaot {

struct Compilation {
  Bytes snapshot;
  BuildStatistics statistics;
  size_t classCount = 0;
  /// Whether the executable can skip the JDK's LauncherHelper, which would have nothing to do before `main`.
  bool canStartPrepared = false;
};

/// Loads, compiles and saves the program in a child process. Afterwards its classes and code can be read in this one.
Checked<Compilation> compileProgram(const Jdk& jdk, const Program& program, const std::string& processor,
                                    const ModuleChoice& modules, bool withJit, const Profiles& profiles);

} // namespace jaot
