// The arguments of jaot's commands, which all name a program as `java` does.
#pragma once

#include "driver/common/Text.h"
#include "runtime/code/Compiler.h"
#include "runtime/vm/Vm.h"

namespace jaot {

enum class Command : uint8_t { Run, Build, Ir, Layout, Trace, Explore };

struct CommandLine {
  /// `what` is empty if no program was named.
  Launch launch;
  /// With its wildcards expanded; the jar itself under -jar. `run` and `build` default to "." for a class.
  std::optional<std::string> classPath;
  std::string jdkHome, output, sourceRelease, stage = "ir", passes;
  Words methods, passPlugins, profiles, trainings;
  std::optional<uint64_t> maxSteps;
  std::string processor = BuildOptions().processor;
  bool withoutJit = false, help = false, printVersion = false, showVersion = false, useSnapshot = true;
  bool json = false, printChanged = false, remarks = false, verifyIr = false, recordsRun = false;
};

/// Also applies the VM's options to `vmOptions`. For `run`, whatever follows the program is its arguments; for the
/// other commands, options may follow it. `trace` and `explore` take further words, and all after --, as its arguments.
Checked<CommandLine> parseCommandLine(Command command, Words words);

/// One line for each of the command's own options.
std::string commandOptionHelp(Command command);

} // namespace jaot
