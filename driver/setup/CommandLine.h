// The arguments of jaot's commands, which all name a program as `java` does.
#pragma once

#include "frontend/support/Text.h"
#include "runtime/code/Compiler.h"
#include "runtime/vm/Vm.h"

namespace jaot {

enum class Command : uint8_t {
  Run,
  Build,
  Ir,
  Layout,
  Trace,
  Explore,
  Tool,
  Home,
  Prepare,
  Cache,
  Licenses,
  Completions,
  Manual
};

constexpr bool takesProgram(Command command) { return command <= Command::Explore; }

struct CommandLine {
  /// `what` is empty if no program was named. A command that takes none has its other words as the arguments.
  Launch launch;
  /// With its wildcards expanded; the jar itself under -jar. For a class, `run` defaults to "." and `build`
  /// to "", which is the working directory too, but not named.
  std::optional<std::string> classPath;
  std::string jdkHome, output, sourceRelease, stage = "ir", passes, report, sbom;
  /// The first is -XshowSettings as it was typed.
  std::string settingsOption, moduleToDescribe, base;
  Words methods, passPlugins, profiles, trainings, loaderPath;
  std::optional<uint64_t> maxSteps;
  /// Of `explore`: the input and the pipeline that it compares its own with, and the port as it was typed.
  std::string otherInput, otherPasses, port;
  std::string processor = BuildOptions().processor;
  bool withoutJit = false, help = false, printVersion = false, showVersion = false, useSnapshot = true;
  bool versionIsOutput = false, listsModules = false, isSmall = false, isQuiet = false;
  bool json = false, printChanged = false, remarks = false, verifyIr = false, recordsRun = false, serves = false;
};

/// Also applies the VM's options to `vmOptions`. For `run`, whatever follows the program is its arguments; for the
/// other commands, options may follow it. `trace` and `explore` take further words, and all after --, as its arguments.
/// `tool` takes the tool's name as its program.
Checked<CommandLine> parseCommandLine(Command command, Words words, bool acceptsBootPaths);

} // namespace jaot
