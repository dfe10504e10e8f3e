#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/setup/Display.h"

namespace jaot {
namespace {

/// Quotes text for bash, zsh and fish alike.

bool takesFolder(const OptionInfo& option) { return option.value == " DIR"; }

/// An option's names, as a pattern of the shell's `case`.
std::string patternOf(const OptionInfo& option) { return joinWith(option.names, "|"); }

std::string bashCommand(const CommandInfo& info) {
  std::vector<OptionInfo> options = info.listedOptions();
  std::string text = concat("  ", info.name, ")\n    case $3 in\n");
  for (const OptionInfo& option : options) {
    if (!option.choices.empty())
      text += concat("    ", patternOf(option), ") words=", shellWord(joinWith(option.choices, " ")), " ;;\n");
    else if (option.takesNextWord())
      text += concat("    ", patternOf(option), ") ",
                     takesFolder(option) ? "compopt +o default -o dirnames 2>/dev/null" : "", ";;\n");
  }
  return concat(text, "    *) [[ $2 == -* ]] && words=", shellWord(joinWith(namesOf(options), " ")),
                " || words=", shellWord(joinWith(splitAt(info.choices, '|'), " ")), " ;;\n    esac ;;\n");
}

std::string bashScript() {
  std::string names = "--help --version", cases;
  for (const CommandInfo& info : commands()) {
    names += concat(' ', info.name);
    cases += bashCommand(info);
  }
  return concat("_jaot() {\n  local words=\n  [[ $COMP_CWORD == 1 ]] && words=", shellWord(names),
                " || case ${COMP_WORDS[1]} in\n", cases,
                "  esac\n  set -- \"$2\" \"$words\"\n  local -\n  set -f\n"
                "  mapfile -t COMPREPLY < <(compgen -W \"$2\" -- \"$1\")\n}\ncomplete -o default -F _jaot jaot\n");
}

std::string zshItem(std::string_view name, std::string_view description) {
  return concat("\n      ", shellWord(concat(joinWith(splitAt(name, ':'), "\\:"), ':', description)));
}

std::string zshCommand(const CommandInfo& info) {
  std::string items, cases;
  for (const OptionInfo& option : info.listedOptions()) {
    for (const std::string& name : option.names) items += zshItem(name, option.description);
    std::string action = !option.choices.empty() ? "compadd " + joinWith(option.choices, " ")
                         : takesFolder(option)   ? "_files -/"
                                                 : "_files";
    if (option.takesNextWord()) cases += concat("  ", patternOf(option), ") ", action, "; return ;;\n");
  }
  std::string operands = takesProgram(info.command) ? "_files" : "compadd " + joinWith(splitAt(info.choices, '|'), " ");
  return concat(info.name, ")\n  case $words[CURRENT-1] in\n", cases, "  esac\n  items=(", items,
                ")\n  if [[ $PREFIX == -* ]]; then _describe option items; else ", operands, "; fi ;;\n");
}

std::string zshScript() {
  std::string items, cases;
  for (const CommandInfo& info : commands()) {
    items += zshItem(info.name, info.summary);
    cases += zshCommand(info);
  }
  return concat("#compdef jaot\nlocal -a items\nif (( CURRENT == 2 )); then\n  items=(", items,
                ")\n  _describe command items\n  return\nfi\ncase $words[2] in\n", cases, "esac\n");
}

std::string fishScript() {
  std::string script;
  for (const CommandInfo& info : commands()) {
    script +=
        concat("complete -c jaot -n __fish_use_subcommand -f -a ", info.name, " -d ", shellWord(info.summary), '\n');
    std::string start = concat("complete -c jaot -n '__fish_seen_subcommand_from ", info.name, '\'');
    if (!takesProgram(info.command))
      script += concat(start, " -f -a ", shellWord(joinWith(splitAt(info.choices, '|'), " ")), '\n');
    for (const OptionInfo& option : info.listedOptions()) {
      script += start;
      for (const std::string& name : option.names)
        script += name.starts_with("--") ? " -l " + shellWord(name.substr(2)) : " -o " + shellWord(name.substr(1));
      if (option.takesNextWord())
        script += option.choices.empty() ? " -r" : " -x -a " + shellWord(joinWith(option.choices, " "));
      script += concat(" -d ", shellWord(option.description), '\n');
    }
  }
  return script;
}

} // namespace

Checked<int> completionsCommand(const CommandLine& line) {
  if (line.launch.arguments.empty()) return failure("name a shell: bash, zsh or fish");
  const std::string& shell = line.launch.arguments[0];
  TRY(printOutput(shell == "bash" ? bashScript() : shell == "zsh" ? zshScript() : fishScript()));
  return 0;
}

} // namespace jaot
