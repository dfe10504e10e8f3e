#include "driver/commands/Help.h"
#include "driver/common/Messages.h"
#include "driver/common/Spelling.h"
#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "driver/setup/Progress.h"

#include <algorithm>

namespace jaot {
namespace {

Checked<int> print(const std::string& text) {
  TRY(printOutput(text));
  return 0;
}

Checked<const CommandInfo*> commandNamed(const std::string& name) {
  Words names{"--help", "--version"};
  for (const CommandInfo& info : commands()) {
    if (name == info.name) return &info;
    names.emplace_back(info.name);
  }
  std::string suggestion = suggestionFor(name, names);
  return failure(name.starts_with('-') ? "unknown option " : "unknown command ", name,
                 suggestion.empty() ? "; see 'jaot --help'" : suggestion);
}

Checked<> checkChoice(const CommandInfo& info, const Words& words) {
  Words choices = info.choices.empty() ? Words() : splitAt(info.choices, '|');
  if (words.size() > 1) return failure("unexpected argument ", words[1]);
  if (words.empty() || std::ranges::count(choices, words[0])) return {};
  std::string suggestion = suggestionFor(words[0], choices);
  return failure("unexpected argument ", words[0],
                 suggestion.empty() ? concat("; see 'jaot ", info.name, " --help'") : suggestion);
}

progress::Audience audienceOf(Command command, const CommandLine& line) {
  using enum progress::Audience;
  if (line.isQuiet) return Nobody;
  // The other commands leave standard error to the program, unless it is a terminal.
  return command == Command::Build || command == Command::Prepare || command == Command::Cache ? TerminalOrLog
                                                                                               : Terminal;
}

Checked<int> dispatch(const Words& words) {
  if (words.empty()) return failure("no command given; see 'jaot --help'");
  if (words[0] == "help" && words.size() > 1) return print(helpFor(*TRY(commandNamed(words[1]))));
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return print(generalHelp());
  if (words[0] == "--version") return print(concat(productVersion(), '\n'));
  const CommandInfo& info = *TRY(commandNamed(words[0]));
  CommandLine line =
      TRY(parseCommandLine(info.command, {words.begin() + 1, words.end()}, info.command == Command::Run));
  if (line.help) return print(helpFor(info));
  if (!takesProgram(info.command) && info.command != Command::Tool) TRY(checkChoice(info, line.launch.arguments));
  progress::tell(audienceOf(info.command, line));
  TRY(choosePasses(line.passes, line.passPlugins));
  return info.perform(line);
}

} // namespace
} // namespace jaot

int main(int count, char** arguments) {
  jaot::Checked<int> status = jaot::dispatch({arguments + 1, arguments + count});
  return status.ok() ? *status : jaot::reportError(status.error());
}
