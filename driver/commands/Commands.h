// jaot's commands. Each gives the process's exit code, or an error for its caller to report.
#pragma once

#include "driver/common/OptionInfo.h"
#include "driver/setup/CommandLine.h"
#include "driver/setup/Jdk.h"

namespace jaot {

Checked<int> runCommand(const CommandLine& line);
/// The same, once the JDK has been selected.
Checked<int> runOn(const Jdk& jdk, const CommandLine& line);
Checked<int> buildCommand(const CommandLine& line);
Checked<int> irCommand(const CommandLine& line);
Checked<int> layoutCommand(const CommandLine& line);
Checked<int> traceCommand(const CommandLine& line);
Checked<int> exploreCommand(const CommandLine& line);
Checked<int> toolCommand(const CommandLine& line);
Checked<int> homeCommand(const CommandLine& line);
Checked<int> prepareCommand(const CommandLine& line);
Checked<int> cacheCommand(const CommandLine& line);
Checked<int> licensesCommand(const CommandLine& line);
Checked<int> completionsCommand(const CommandLine& line);
Checked<int> manualCommand(const CommandLine& line);

struct CommandInfo {
  std::string_view name;
  Command command;
  Checked<int> (*perform)(const CommandLine&);
  std::string_view summary;
  /// The forms of its arguments, and examples of whole commands. Each is one to a line.
  std::string_view forms, examples;
  std::string_view details;
  /// For a command that takes no program, the words of which it takes one, with '|' between them.
  std::string_view choices;

  /// Those that are worth listing: its own, and the VM's where they apply.
  std::vector<OptionInfo> listedOptions() const;
};

std::span<const CommandInfo> commands();
std::vector<OptionInfo> listedVmOptions();

constexpr std::string_view kProductSummary = "run Java programs, and compile them to native executables";

} // namespace jaot
