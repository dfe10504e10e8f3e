// The diagnostic commands, which jcmd and the DiagnosticCommand bean run.
#pragma once

#include "runtime/tools/commands/Arguments.h"

namespace jaot::commands {

struct Command {
  std::string_view name;
  Result<std::string> (*run)(const Arguments&);
  std::string_view description, impact;
  std::span<const Parameter> parameters;
  /// Whether the bean offers it too. Those that write files or load code are for the process's own user.
  bool isRemote = true;
  /// The class of jdk.jfr that parses it and carries it out.
  std::string_view recorderClass;
};

std::span<const Command> all();
/// Null if there is none.
const Command* find(std::string_view name);

/// Runs a command's name and arguments, and gives its output.
Result<std::string> execute(std::string_view line, bool isRemote);

/// The system's or the agent's properties, as the attach protocol has them.
Result<std::string> serializedProperties(bool ofAgent);

} // namespace jaot::commands
