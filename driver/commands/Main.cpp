#include "driver/commands/Commands.h"
#include "driver/commands/Installation.h"
#include "driver/common/Messages.h"
#include "driver/common/VmOptionTable.h"

#include <cstdio>

namespace jaot {
namespace {

struct CommandInfo {
  std::string_view name;
  Command command;
  Checked<int> (*perform)(const CommandLine&);
  std::string_view summary, usage;
};

constexpr CommandInfo kCommands[] = {
    {"run", Command::Run, runCommand, "run a program, with the arguments of java",
     "Usage: jaot run [OPTIONS] -jar app.jar [ARGUMENTS]\n"
     "       jaot run [OPTIONS] -cp PATH Main [ARGUMENTS]\n"
     "       jaot run [OPTIONS] -p PATH -m module/Main [ARGUMENTS]\n"
     "       jaot run [OPTIONS] Main.java [ARGUMENTS]\n"},
    {"build", Command::Build, buildCommand, "compile a program to a native executable",
     "Usage: jaot build [OPTIONS] app.jar -o app\n"
     "       jaot build [OPTIONS] -cp PATH Main -o app\n"
     "       jaot build [OPTIONS] -p PATH -m module/Main -o app\n\n"
     "VM options (see 'jaot run --help') become the executable's defaults, which JAOT_OPTIONS overrides.\n"},
    {"ir", Command::Ir, irCommand, "print methods at any stage from bytecode to machine code",
     "Usage: jaot ir [OPTIONS] Main.java --stage types\n"
     "       jaot ir [OPTIONS] app.jar --method com.example.Main.main\n"
     "       jaot ir [OPTIONS] -cp PATH --method 'Shapes.area(DD)D'\n"
     "       jaot ir [OPTIONS] java.lang.String --method 'index*'\n\n"
     "The input is a source file, a class file, a jar, a class path, or the name of a class.\n"},
    {"layout", Command::Layout, layoutCommand, "show a class's field offsets, and its virtual and interface tables",
     "Usage: jaot layout [OPTIONS] java.util.ArrayList\n"
     "       jaot layout [OPTIONS] -cp PATH Circle\n"
     "       jaot layout [OPTIONS] Shapes.java [CLASS...]\n"},
    {"trace", Command::Trace, traceCommand, "run a program, and show each step of the interpreter",
     "Usage: jaot trace [OPTIONS] Main.java [ARGUMENTS]\n"
     "       jaot trace [OPTIONS] app.jar --method 'Parser.*' --max-steps 200 [-- ARGUMENTS]\n\n"
     "Without --method it shows the program's own classes. The exit code is the program's.\n"},
    {"explore", Command::Explore, exploreCommand, "write a page that shows all stages side by side",
     "Usage: jaot explore [OPTIONS] Main.java -o page.html\n"
     "       jaot explore [OPTIONS] Main.java -o page.html --run [ARGUMENTS]\n"
     "       jaot explore [OPTIONS] java.util.HashMap --method 'put*' -o page.html\n\n"
     "The input is as for 'jaot ir'. The page works offline.\n"},
};

int print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  return 0;
}

std::string generalHelp() {
  std::string help = "jaot runs Java programs and compiles them to native executables.\n\n"
                     "Usage: jaot COMMAND [OPTIONS] PROGRAM\n\n";
  for (const CommandInfo& info : kCommands) help += helpLine(std::string(info.name), info.summary);
  return help + helpLine("--version", "print jaot's version") + "\n'jaot COMMAND --help' describes a command.\n";
}

std::string commandHelp(const CommandInfo& info) {
  std::string help = concat(info.usage, "\nOptions (@FILE reads them from a file):\n", commandOptionHelp(info.command));
  if (info.command == Command::Run)
    help += "\nVM options, which executables take from JAOT_OPTIONS:\n" + vmOptionHelp();
  return help;
}

Checked<int> dispatch(const Words& words) {
  if (words.empty()) return failure("no command given; see 'jaot --help'");
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") return print(generalHelp());
  if (words[0] == "--version") return print(concat(productVersion(), '\n'));
  for (const CommandInfo& info : kCommands) {
    if (words[0] != info.name) continue;
    CommandLine line = TRY(parseCommandLine(info.command, {words.begin() + 1, words.end()}));
    if (line.help) return print(commandHelp(info));
    TRY(choosePasses(line.passes, line.passPlugins));
    return info.perform(line);
  }
  return failure(words[0].starts_with('-') ? "unknown option " : "unknown command ", words[0], "; see 'jaot --help'");
}

} // namespace

std::string_view productVersion() { return "jaot " JAOT_VERSION; }

} // namespace jaot

int main(int count, char** arguments) {
  jaot::Checked<int> status = jaot::dispatch({arguments + 1, arguments + count});
  return status.ok() ? *status : jaot::reportError(status.error());
}
