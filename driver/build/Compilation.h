// The part of a build that needs a VM.
#pragma once

#include "driver/common/ProfileFile.h"
#include "driver/setup/Images.h"
#include "driver/setup/Program.h"

namespace jaot {

struct Compilation {
  Bytes snapshot;
  BuildStatistics statistics;
  size_t classCount = 0;
  /// Whether the executable can skip the JDK's LauncherHelper, which would have nothing to do before `main`.
  bool canStartPrepared = false;

  /// "2 classes, compiled 88 methods (…)".
  std::string summary() const;
};

struct CompileSettings {
  std::string processor;
  BootSettings boot;
  /// Whether the snapshot is to have only as much of the library's code as the program needs.
  bool standsAlone, withJit;
};

/// Loads, compiles and saves the program in a child process. Afterwards its classes and code can be read in this one.
Checked<Compilation> compileProgram(const Jdk& jdk, const Program& program, const CompileSettings& settings,
                                    const Profiles& profiles);

} // namespace jaot
