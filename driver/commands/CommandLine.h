// The arguments of jaot's commands, which all name a program as `java` does.
#pragma once

#include "driver/common/Text.h"
#include "runtime/code/Compiler.h"
#include "runtime/vm/Vm.h"

namespace jaot {

enum class Command : uint8_t { Run, Build, Ir };

struct CommandLine {
  /// `what` is empty if no program was named.
  Launch launch;
  /// With its wildcards expanded; the jar itself under -jar. Nothing only if no class is named either.
  std::optional<std::string> classPath;
  std::string jdkHome, output, method, sourceRelease, stage = "translated";
  std::string processor = BuildOptions().processor;
  bool withoutJit = false, help = false, printVersion = false, showVersion = false, useSnapshot = true;
};

/// Also applies the VM's options to `vmOptions`. For `run`, whatever follows the program is its arguments; for the
/// other commands, options may follow it.
Checked<CommandLine> parseCommandLine(Command command, Words words);

/// One line for each of the command's own options.
std::string commandOptionHelp(Command command);

} // namespace jaot
