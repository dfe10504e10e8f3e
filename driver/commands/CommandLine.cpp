#include "driver/commands/CommandLine.h"

#include "driver/commands/ArgumentFile.h"
#include "driver/common/Messages.h"
#include "driver/common/VmOptionTable.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <filesystem>

namespace jaot {
namespace {

using enum Command;

struct CommandSet {
  template <class... Commands> constexpr CommandSet(Commands... commands) : bits((0U | ... | bitOf(commands))) {}
  static constexpr unsigned bitOf(Command command) { return 1U << static_cast<unsigned>(command); }
  bool has(Command command) const { return !bits || bits & bitOf(command); }

  /// None stands for all.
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
};

template <auto Field> void assign(CommandLine& line, const std::string& value) { line.*Field = value; }
template <auto Field> void append(CommandLine& line, const std::string& value) { (line.*Field).push_back(value); }
template <auto Field> void enable(CommandLine& line, const std::string&) { line.*Field = true; }
template <Launch::Mode Mode> void choose(CommandLine& line, const std::string&) { line.launch.mode = Mode; }

void setClassPath(CommandLine& line, const std::string& path) {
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
    if (entries.size() == countBefore) entries.push_back(entry);
  }
  line.classPath = joinWith(entries, ":");
}

void setModule(CommandLine& line, const std::string& value) {
  line.launch.mode = Launch::Mode::Module;
  line.launch.what = value;
}

void setDryRun(CommandLine& line, const std::string&) { line.launch.isDryRun = true; }

/// Leaves 0, which the parser refuses, for what is not a number.
void setMaxSteps(CommandLine& line, const std::string& value) {
  uint64_t count = 0;
  const char* end = value.data() + value.size();
  line.maxSteps = std::from_chars(value.data(), end, count).ptr == end ? count : 0;
}

constexpr CommandOption kOptions[] = {
    {"-o|--output", Build, "EXE", assign<&CommandLine::output>, "the executable to write"},
    {"--no-jit", Build, "", enable<&CommandLine::withoutJit>, "leave the JIT compiler out of the executable"},
    {"--march", Build, "CPU", assign<&CommandLine::processor>,
     "the processor to compile for: x86-64-v2 (the default), x86-64-v3, native..."},
    {"--profile", Build, "FILE", append<&CommandLine::profiles>, "optimise for the run that --save-profile recorded"},
    {"--train", Build, "'ARGUMENTS'", append<&CommandLine::trainings>,
     "run the program with these, and optimise for that run"},
    {"-o|--output", Explore, "PAGE", assign<&CommandLine::output>, "the HTML file to write"},
    {"--method",
     {Ir, Trace, Explore},
     "CLASS.NAME",
     append<&CommandLine::methods>,
     "only these methods; * is a wildcard, and a descriptor chooses an overload"},
    {"--stage", Ir, "STAGE", assign<&CommandLine::stage>,
     "bytecode, types, cfg, ir (the default), optimized, lowered or asm"},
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
    {"--max-steps", {Trace, Explore}, "COUNT", setMaxSteps, "show no more steps than this"},
    {"-jar", {}, "", choose<Launch::Mode::Jar>, "the program is a jar with a Main-Class"},
    {"-cp|-classpath|--class-path", {}, "PATH", setClassPath, "jars and folders of classes; DIR/* is every jar in DIR"},
    {"-m|--module", {}, "MODULE[/CLASS]", setModule, "the program is a module"},
    {"--source", Run, "RELEASE", assign<&CommandLine::sourceRelease>, "the program is a source file"},
    {"--jdk", {}, "DIR", assign<&CommandLine::jdkHome>, "the JDK; by default JAVA_HOME, else the java on PATH"},
    {"--dry-run", Run, "", setDryRun, "load the main class, but do not run it"},
    {"-version|--version", Run, "", enable<&CommandLine::printVersion>, "print the JDK's version and stop"},
    {"-showversion|--show-version", Run, "", enable<&CommandLine::showVersion>, "print it and go on"},
    {"--help|-help|-h|-?", {}, "", enable<&CommandLine::help>, "print this help"},
};

class Parser {
public:
  Parser(Command command, Words words) : command_(command), words_(std::move(words)) {}

  Checked<CommandLine> parse() {
    if (const char* path = std::getenv("CLASSPATH")) setClassPath(line_, path);
    if (command_ == Run) TRY(readEnvironment());
    while (!(command_ == Run && hasProgram()) && TRY(hasWord())) TRY(parseWord());
    if (line_.maxSteps == 0) return failure("--max-steps takes a whole number above 0");
    if (command_ == Run) TRY(vmParser_.applyOverridingOptions());
    if (command_ == Run) line_.launch.arguments = std::move(words_);
    line_.useSnapshot = vmParser_.useSnapshot;
    if (line_.launch.mode == Launch::Mode::Jar) line_.classPath = line_.launch.what;
    if (!inspects() && !line_.classPath && hasProgram() && line_.launch.mode != Launch::Mode::Module)
      line_.classPath = ".";
    return std::move(line_);
  }

private:
  bool hasProgram() const { return !line_.launch.what.empty(); }
  bool inspects() const { return command_ != Run && command_ != Build; }
  bool takesArguments() const { return command_ == Trace || command_ == Explore; }

  Checked<> readEnvironment() {
    TRY(vmParser_.applyToolOptions());
    adoptClassPathProperty();
    const char* value = std::getenv("JDK_JAVA_OPTIONS");
    if (!value) return {};
    printNotice(concat("NOTE: Picked up JDK_JAVA_OPTIONS: ", value));
    Words options = TRY(splitOptionVariable("JDK_JAVA_OPTIONS", value));
    words_.insert(words_.begin(), options.begin(), options.end());
    return {};
  }

  /// Whether a word is left, once a leading @file has been replaced by its contents.
  Checked<bool> hasWord() {
    while (!words_.empty() && !literalCount_ && words_[0].starts_with('@') && words_[0].size() > 1) {
      std::string name = take().substr(1);
      Words contents = name.starts_with('@') ? Words{name} : TRY(readArgumentFile(name));
      words_.insert(words_.begin(), contents.begin(), contents.end());
      literalCount_ = contents.size();
    }
    return !words_.empty();
  }

  std::string take() {
    std::string word = std::move(words_[0]);
    words_.erase(words_.begin());
    if (literalCount_) --literalCount_;
    return word;
  }

  Checked<> parseWord() {
    if (!words_[0].starts_with('-')) return parseProgram(take());
    if (words_[0] == "--" && takesArguments()) {
      for (take(); !words_.empty();) line_.launch.arguments.push_back(take());
      return {};
    }
    for (const CommandOption& option : kOptions) {
      if (!option.commands.has(command_)) continue;
      for (const std::string& name : splitAt(option.names, '|')) {
        bool takesValue = !option.valueName.empty();
        if (takesValue && name.starts_with("--") && words_[0].starts_with(name + '=')) {
          option.apply(line_, take().substr(name.size() + 1));
          return {};
        }
        if (words_[0] != name) continue;
        take();
        if (takesValue && !TRY(hasWord())) return failure("option ", name, " needs a value: ", option.valueName);
        option.apply(line_, takesValue ? take() : "");
        return {};
      }
    }
    for (size_t count = TRY(vmParser_.applyFirst(words_)); count > 0; --count) take();
    adoptClassPathProperty();
    return {};
  }

  /// -Djava.class.path is another way to say -cp, and the later of the two wins.
  void adoptClassPathProperty() {
    std::erase_if(vmOptions.properties, [&](const auto& property) {
      if (property.first != "java.class.path") return false;
      line_.classPath = property.second;
      return true;
    });
  }

  Checked<> parseProgram(const std::string& word) {
    if (hasProgram() && (takesArguments() || command_ == Layout)) {
      line_.launch.arguments.push_back(word);
      return {};
    }
    if (hasProgram()) return failure("unexpected argument ", word, " after the program ", line_.launch.what);
    line_.launch.what = word;
    if (line_.launch.mode != Launch::Mode::Class) return {};
    std::error_code error;
    if (inspects()) return {};
    if (command_ == Build) {
      if (word.ends_with(".jar") || (!line_.classPath && std::filesystem::is_regular_file(word, error)))
        line_.launch.mode = Launch::Mode::Jar;
    } else if (!line_.sourceRelease.empty() || (word.ends_with(".java") && std::filesystem::exists(word, error))) {
      line_.launch.mode = Launch::Mode::Source;
    }
    return {};
  }

  Command command_;
  Words words_;
  /// How many of the leading words came from an @file, and so are not expanded again.
  size_t literalCount_ = 0;
  VmOptionParser vmParser_;
  CommandLine line_;
};

} // namespace

Checked<CommandLine> parseCommandLine(Command command, Words words) {
  return Parser(command, std::move(words)).parse();
}

std::string commandOptionHelp(Command command) {
  std::string help;
  for (const CommandOption& option : kOptions)
    if (option.commands.has(command))
      help += helpLine(concat(splitAt(option.names, '|')[0], ' ', option.valueName), option.description);
  return help;
}

} // namespace jaot
