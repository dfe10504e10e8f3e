// The help and the manual page.
#include "driver/commands/Help.h"

#include "driver/setup/Display.h"
#include "driver/setup/Installation.h"
#include "driver/setup/OptionTable.h"

namespace jaot {
namespace {

using Term = std::pair<std::string_view, std::string_view>;

constexpr Term kExitCodes[] = {
    {"0", "The command did its work."},
    {"1", "jaot could not, and says why; or the program's main method threw an exception."},
    {"3", "The heap was full, under -XX:+ExitOnOutOfMemoryError."},
    {"128 + N", "Signal N ended the process: 130 after Ctrl-C, and 134 or 139 after a crash."},
    {"any", "run, trace and executables exit with the code that the program gives."},
};

constexpr Term kVariables[] = {
    {"JAVA_HOME", "The JDK, unless --jdk names one. Without both, it is that of the java on PATH."},
    {"JAOT_OPTIONS", "VM options for an executable, which override those of its build; or only --licenses."},
    {"CLASSPATH, JAVA_TOOL_OPTIONS, JDK_JAVA_OPTIONS, _JAVA_OPTIONS", "As for java."},
    {"XDG_CACHE_HOME", "Where the cache's folder, jaot, lies; by default ~/.cache."},
    {"NO_COLOR", "Unless it is empty, nothing is coloured."},
};

std::string helpLine(std::string_view term, std::string_view description, size_t width) {
  return concat("  ", term.size() < width ? padRight(term, width) : concat(term, '\n', padRight("", width + 2)),
                description, '\n');
}

std::string optionLines(const std::vector<OptionInfo>& options) {
  constexpr size_t kWidth = 34;
  std::string lines;
  for (const OptionInfo& option : options)
    lines += helpLine(option.names[0] + option.value, option.description, kWidth);
  return lines;
}

/// Escapes text for roff.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (char letter : text)
    escaped += letter == '-' ? "\\-" : letter == '\'' ? "\\(aq" : letter == '~' ? "\\(ti" : concat(letter);
  return escaped;
}

std::string roffTerm(std::string_view term, std::string_view description) {
  return concat(".TP\n\\fB", roff(term), "\\fR\n", roff(description), '\n');
}

std::string roffOptions(const std::vector<OptionInfo>& options) {
  std::string text;
  for (const OptionInfo& option : options)
    text += roffTerm(joinWith(option.names, ", ") + option.value, option.description);
  return text;
}

std::string roffCommand(const CommandInfo& info) {
  std::string text = concat(".SS jaot ", info.name, " \\- ", roff(info.summary), "\n.nf\n");
  for (const std::string& form : splitAt(info.forms, '\n'))
    text += concat("\\fBjaot ", info.name, "\\fR ", roff(form), '\n');
  text += concat(".fi\n.PP\n", roff(info.details), '\n', roffOptions(describeOptions(info.command)), ".PP\n.EX\n");
  for (const std::string& example : splitAt(info.examples, '\n')) text += concat("$ ", roff(example), '\n');
  return text + ".EE\n";
}

} // namespace

std::string generalHelp() {
  constexpr size_t kWidth = 14;
  std::string help = concat("jaot: ", kProductSummary, "\n\nUsage: jaot COMMAND [OPTIONS] [PROGRAM]\n\n");
  for (const CommandInfo& info : commands()) help += helpLine(info.name, info.summary, kWidth);
  help += helpLine("--version", "print jaot's version", kWidth) + "\nExit codes:\n";
  for (auto [code, meaning] : kExitCodes) help += helpLine(code, meaning, kWidth);
  return help + "\n'jaot COMMAND --help' describes a command, with examples.\n";
}

std::string helpFor(const CommandInfo& info) {
  std::string help;
  for (const std::string& form : splitAt(info.forms, '\n'))
    help += trimEnd(concat(help.empty() ? "Usage: " : "       ", "jaot ", info.name, ' ', form)) + '\n';
  help += concat("\nTo ", info.summary, ".\n", info.details, "\n\nOptions (@FILE reads them from a file):\n",
                 optionLines(describeOptions(info.command)));
  if (info.command == Command::Run || info.command == Command::Build)
    help += "\nVM options, which executables also take from JAOT_OPTIONS:\n" + optionLines(listedVmOptions());
  help += "\nExamples:\n";
  for (const std::string& example : splitAt(info.examples, '\n')) help += concat("  ", example, '\n');
  return help;
}

Checked<int> manualCommand(const CommandLine& /*line*/) {
  std::string page = concat(".TH JAOT 1 \"\" \"", productVersion(), "\"\n.SH NAME\njaot \\- ", kProductSummary,
                            "\n.SH SYNOPSIS\n\\fBjaot\\fR COMMAND [OPTIONS] [PROGRAM]\n.br\n\\fBjaot ",
                            roff("--version"), "\\fR\n.SH COMMANDS\n");
  for (const CommandInfo& info : commands()) page += roffCommand(info);
  page += ".SH VM OPTIONS\nThese are for run and build, and for JAOT_OPTIONS.\n" + roffOptions(listedVmOptions());
  page += ".SH ENVIRONMENT\n";
  for (auto [name, meaning] : kVariables) page += roffTerm(name, meaning);
  page += ".SH EXIT STATUS\n";
  for (auto [code, meaning] : kExitCodes) page += roffTerm(code, meaning);
  TRY(printOutput(page + ".SH SEE ALSO\n.BR java (1),\nand the pages in share/doc/jaot.\n"));
  return 0;
}

} // namespace jaot
