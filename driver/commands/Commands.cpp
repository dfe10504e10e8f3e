#include "driver/commands/Commands.h"

#include "driver/common/VmOptionTable.h"
#include "driver/setup/OptionTable.h"

#include <algorithm>

namespace jaot {
namespace {

constexpr CommandInfo kCommands[] = {
    {"run", Command::Run, runCommand, "run a program, with the arguments of java",
     "[OPTIONS] -jar JAR [ARGUMENTS]\n"
     "[OPTIONS] -cp PATH CLASS [ARGUMENTS]\n"
     "[OPTIONS] -p PATH -m MODULE/CLASS [ARGUMENTS]\n"
     "[OPTIONS] FILE.java [ARGUMENTS]",
     "jaot run -jar app.jar input.txt\n"
     "jaot run -Xmx256m -cp 'classes:lib/*' com.example.Main",
     "The exit code is the program's."},
    {"build", Command::Build, buildCommand, "compile a program to a native executable",
     "[OPTIONS] JAR\n"
     "[OPTIONS] -cp PATH CLASS\n"
     "[OPTIONS] -p PATH -m MODULE/CLASS",
     "jaot build app.jar\n"
     "jaot build --small --add-modules jdk.localedata app.jar -o tiny\n"
     "jaot build -Xmx256m -Dmode=fast --report app.html app.jar",
     "VM options become the executable's defaults, which JAOT_OPTIONS overrides."},
    {"ir", Command::Ir, irCommand, "print methods at any stage from bytecode to machine code",
     "[OPTIONS] INPUT\n"
     "[OPTIONS] -cp PATH --method CLASS.NAME",
     "jaot ir Main.java --stage types\n"
     "jaot ir app.jar --method com.example.Main.main\n"
     "jaot ir java.lang.String --method 'index*'",
     "The input is a source file, a class file, a jar, a class path, or the name of a class."},
    {"layout", Command::Layout, layoutCommand, "show a class's field offsets, and its virtual and interface tables",
     "[OPTIONS] INPUT [CLASS...]",
     "jaot layout java.util.ArrayList\n"
     "jaot layout -cp classes com.example.Main",
     "The input is as for 'jaot ir'."},
    {"trace", Command::Trace, traceCommand, "run a program, and show each step of the interpreter",
     "[OPTIONS] INPUT [--] [ARGUMENTS]",
     "jaot trace Main.java\n"
     "jaot trace app.jar --method 'com.example.Main.*' --max-steps 200 -- input.txt",
     "Without --method it shows the program's own classes. The exit code is the program's."},
    {"explore", Command::Explore, exploreCommand, "write a page that shows all stages side by side",
     "[OPTIONS] INPUT -o PAGE [--run [ARGUMENTS]]\n"
     "[OPTIONS] --serve INPUT",
     "jaot explore Main.java -o page.html --run\n"
     "jaot explore --serve Main.java\n"
     "jaot explore java.util.HashMap --method 'put*' -o page.html",
     "The input is as for 'jaot ir'. The page works offline."},
    {"home", Command::Home, homeCommand, "print a folder that serves as JAVA_HOME, and runs everything on jaot",
     "[OPTIONS]", "jaot home", "Its bin/java is 'jaot run', and its other programs are 'jaot tool'."},
    {"tool", Command::Tool, toolCommand, "run one of the JDK's tools, such as javac, jar or jshell",
     "[OPTIONS] TOOL [ARGUMENTS]", "jaot tool javac -J-Xmx256m -d classes Main.java", "The exit code is the tool's."},
    {"prepare", Command::Prepare, prepareCommand, "compile and pack a JDK now, and not at its first use", "[OPTIONS]",
     "jaot prepare", "For CI and container images. Run it as the user who will run jaot."},
    {"cache", Command::Cache, cacheCommand, "show or clear what jaot keeps between runs", "[show|clear]",
     "jaot cache\n"
     "jaot cache clear",
     "The cache is $XDG_CACHE_HOME/jaot, or else ~/.cache/jaot. Clearing it loses only time.", "show|clear"},
    {"licenses", Command::Licenses, licensesCommand, "print the licence notices of the software within jaot", "",
     "jaot licenses", "An executable also holds OpenJDK, and prints all its notices if JAOT_OPTIONS is --licenses."},
    {"completions", Command::Completions, completionsCommand, "print a shell's completions for jaot", "bash|zsh|fish",
     "jaot completions fish", "An installed jaot has them under share.", "bash|zsh|fish"},
    {"manual", Command::Manual, manualCommand, "print the source of the manual page", "", "jaot manual",
     "'man -l -' shows it."},
};

} // namespace

std::span<const CommandInfo> commands() { return kCommands; }

std::vector<OptionInfo> listedVmOptions() {
  std::vector<OptionInfo> options = describeVmOptions();
  std::erase_if(options, [](const OptionInfo& option) { return option.description.empty(); });
  return options;
}

std::vector<OptionInfo> CommandInfo::listedOptions() const {
  std::vector<OptionInfo> options = describeOptions(command);
  if (command == Command::Run || command == Command::Build)
    std::ranges::move(listedVmOptions(), std::back_inserter(options));
  return options;
}

} // namespace jaot
