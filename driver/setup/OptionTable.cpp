#include "driver/setup/OptionTable.h"

#include "runtime/arch/Platform.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <functional>

namespace jaot {
namespace {

using enum Command;

template <auto Field> void assign(CommandLine& line, const std::string& value) { line.*Field = value; }
template <auto Field> void append(CommandLine& line, const std::string& value) { (line.*Field).push_back(value); }
template <auto Field> void enable(CommandLine& line, const std::string&) { line.*Field = true; }
template <Launch::Mode Mode> void choose(CommandLine& line, const std::string&) { line.launch.mode = Mode; }

template <auto Field> void askForVersionAsOutput(CommandLine& line, const std::string&) {
  line.*Field = line.versionIsOutput = true;
}

void setModule(CommandLine& line, const std::string& value) {
  line.launch.mode = Launch::Mode::Module;
  line.launch.what = value;
}

/// With its wildcards expanded.
Words entriesOf(const std::string& path) {
  Words entries;
  for (const std::string& entry : splitAt(path, ':')) {
    size_t countBefore = entries.size();
    std::error_code error;
    if ((entry == "*" || entry.ends_with("/*")) && !std::filesystem::exists(entry, error)) {
      std::string folder = entry.substr(0, entry.size() - 1);
      for (const auto& file : std::filesystem::directory_iterator(folder + ".", error))
        if (file.path().extension() == ".jar" || file.path().extension() == ".JAR")
          entries.push_back(folder + file.path().filename().string());
    }
    // The order of a folder differs from one copy to the next.
    std::ranges::sort(std::span(entries).subspan(countBefore));
    if (entries.size() == countBefore) entries.push_back(entry);
  }
  return entries;
}

void addToLoaderPath(CommandLine& line, const std::string& path) {
  std::ranges::copy_if(entriesOf(path), std::back_inserter(line.loaderPath), std::not_fn(&std::string::empty));
}

void setDryRun(CommandLine& line, const std::string&) { line.launch.isDryRun = true; }

/// Leaves 0, which the parser refuses, for what is not a number.
void setMaxSteps(CommandLine& line, const std::string& value) {
  uint64_t count = 0;
  const char* end = value.data() + value.size();
  line.maxSteps = std::from_chars(value.data(), end, count).ptr == end ? count : 0;
}

void clearCache(CommandLine& line, const std::string&) { line.launch.arguments.emplace_back("clear"); }

constexpr CommandSet kWithProgram{Run, Build, Ir, Layout, Trace, Explore};

constexpr CommandOption kOptions[] = {
    {"-o|--output", Build, "EXE", assign<&CommandLine::output>,
     "the executable to write; by default named after the program"},
    {"--small", Build, "", enable<&CommandLine::isSmall>,
     "keep only the JDK's modules that the program needs, and no JIT"},
    {"--no-jit", Build, "", enable<&CommandLine::withoutJit>, "leave the optimising JIT out of the executable"},
    {"--march", Build, "CPU", assign<&CommandLine::processor>, processor::kModelHelp, processor::kUsualModels},
    {"--profile", Build, "FILE", append<&CommandLine::profiles>, "optimise for the run that --save-profile recorded"},
    {"--train", Build, "'ARGUMENTS'", append<&CommandLine::trainings>,
     "run the program with these, and optimise for that run"},
    {"--loader-path", Build, "PATH", addToLoaderPath,
     "also compile these jars and folders, which the program's own loaders read"},
    {"--base", Build, "FILE", assign<&CommandLine::base>,
     "put what all executables share in this file, which must then lie beside them"},
    {"--report", Build, "FILE", assign<&CommandLine::report>,
     "write a page that shows what took the space and the time"},
    {"--sbom", Build, "FILE", assign<&CommandLine::sbom>, "write a CycloneDX list of the jars and the JDK inside"},
    {"-o|--output", Explore, "PAGE", assign<&CommandLine::output>, "the HTML file to write"},
    {"--method",
     {Ir, Trace, Explore},
     "CLASS.NAME",
     append<&CommandLine::methods>,
     "only these methods; * is a wildcard, and a descriptor chooses an overload"},
    {"--stage", Ir, "STAGE", assign<&CommandLine::stage>,
     "bytecode, types, cfg, baseline, ir (the default), optimized, lowered or asm",
     "bytecode|types|cfg|baseline|ir|optimized|lowered|asm"},
    {"--json", {Ir, Layout, Trace}, "", enable<&CommandLine::json>, "print one JSON document"},
    {"--passes",
     {Run, Build, Ir, Explore},
     "PIPELINE",
     assign<&CommandLine::passes>,
     "optimise with this LLVM pipeline"},
    {"--load-pass-plugin",
     {Run, Build, Ir, Explore},
     "FILE",
     append<&CommandLine::passPlugins>,
     "load LLVM passes from a shared library"},
    {"--print-changed", Ir, "", enable<&CommandLine::printChanged>, "show what each pass did"},
    {"--remarks", Ir, "", enable<&CommandLine::remarks>, "show the fate of each check, call and allocation"},
    {"--verify", Ir, "", enable<&CommandLine::verifyIr>, "check the IR with LLVM's verifier, and print only a count"},
    {"--run", Explore, "", enable<&CommandLine::recordsRun>, "run the program, and put its trace in the page"},
    {"--serve", Explore, "", enable<&CommandLine::serves>,
     "serve the page on this machine, and redraw it at each save"},
    {"--port", Explore, "NUMBER", assign<&CommandLine::port>, "the port to serve on; by default any free one"},
    {"--compare", Explore, "INPUT", assign<&CommandLine::otherInput>, "show another version of the input beside it"},
    {"--compare-passes", Explore, "PIPELINE", assign<&CommandLine::otherPasses>,
     "show the result of another pipeline beside it"},
    {"--max-steps", {Trace, Explore}, "COUNT", setMaxSteps, "show no more steps than this"},
    {"-jar", kWithProgram, "", choose<Launch::Mode::Jar>, "the program is a jar with a Main-Class"},
    {"-cp|-classpath|--class-path", kWithProgram, "PATH", setClassPath,
     "jars and folders of classes; DIR/* is every jar in DIR"},
    {"-m|--module", kWithProgram, "MODULE[/CLASS]", setModule, "the program is a module"},
    {"--source", Run, "RELEASE", assign<&CommandLine::sourceRelease>, "the program is a source file"},
    {"--jdk",
     {Run, Build, Ir, Layout, Trace, Explore, Tool, Home, Prepare},
     "DIR",
     assign<&CommandLine::jdkHome>,
     "the JDK; by default JAVA_HOME, else the java on PATH"},
    {"--dry-run", Run, "", setDryRun, "load the main class, but do not run it"},
    {"-version", Run, "", enable<&CommandLine::printVersion>, "print the JDK's version on standard error, and stop"},
    {"--version", Run, "", askForVersionAsOutput<&CommandLine::printVersion>, "the same on standard output"},
    {"-showversion", Run, "", enable<&CommandLine::showVersion>, "print it on standard error, and go on"},
    {"--show-version", Run, "", askForVersionAsOutput<&CommandLine::showVersion>, "the same on standard output"},
    {"-XshowSettings", Run, "", nullptr, "print the settings first; :properties, :vm or :locale chooses some"},
    {"--list-modules", Run, "", enable<&CommandLine::listsModules>, "list the modules that can be found, and stop"},
    {"-d|--describe-module", Run, "MODULE", assign<&CommandLine::moduleToDescribe>, "describe a module, and stop"},
    {"--clear", Cache, "", clearCache, "remove all that is kept"},
    {"--quiet|-q", {}, "", enable<&CommandLine::isQuiet>, "show no progress and no notices, but warnings and errors"},
    {"--help|-help|-h|-?", {}, "", enable<&CommandLine::help>, "print this help"},
};

} // namespace

std::span<const CommandOption> commandOptions() { return kOptions; }

std::vector<OptionInfo> describeOptions(Command command) {
  std::vector<OptionInfo> described;
  for (const CommandOption& option : kOptions)
    if (option.commands.has(command))
      described.push_back({splitAt(option.names, '|'), option.valueName.empty() ? "" : concat(' ', option.valueName),
                           option.description, option.choices.empty() ? Words() : splitAt(option.choices, '|')});
  return described;
}

std::string expandClassPath(const std::string& path) { return joinWith(entriesOf(path), ":"); }

void setClassPath(CommandLine& line, const std::string& path) { line.classPath = expandClassPath(path); }

} // namespace jaot
