// The options of jaot's own commands. Those of the VM are in driver/common/VmOptionTable.h.
#pragma once

#include "driver/common/OptionInfo.h"
#include "driver/setup/CommandLine.h"

namespace jaot {

struct CommandSet {
  template <class... Commands> constexpr CommandSet(Commands... commands) : bits((0U | ... | bitOf(commands))) {}
  static constexpr unsigned bitOf(Command command) { return 1U << static_cast<unsigned>(command); }
  bool has(Command command) const { return !bits || bits & bitOf(command); }

  /// 0 stands for all commands.
  unsigned bits;
};

struct CommandOption {
  /// Its names, with '|' between them.
  std::string_view names;
  CommandSet commands;
  /// Empty if it takes no value.
  std::string_view valueName;
  void (*apply)(CommandLine& line, const std::string& value);
  std::string_view description;
  /// The usual values, with '|' between them.
  std::string_view choices;
};

std::span<const CommandOption> commandOptions();
std::vector<OptionInfo> describeOptions(Command command);

/// These two expand the wildcards.
std::string expandClassPath(const std::string& path);
void setClassPath(CommandLine& line, const std::string& path);

} // namespace jaot
