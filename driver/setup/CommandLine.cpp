#include "driver/setup/CommandLine.h"

#include "driver/common/Messages.h"
#include "driver/common/Spelling.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/ArgumentFile.h"
#include "driver/setup/OptionTable.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

namespace jaot {
namespace {

using enum Command;

class Parser {
public:
  Parser(Command command, Words words, bool acceptsBootPaths) : command_(command), words_(std::move(words)) {
    vmParser_.acceptsBootPaths = acceptsBootPaths;
  }

  Checked<CommandLine> parse() {
    if (const char* path = std::getenv("CLASSPATH")) useClassPathVariable(path);
    if (command_ == Run) TRY(readEnvironment());
    while (!(passesRestOn() && hasProgram()) && TRY(hasWord())) TRY(parseWord());
    if (line_.maxSteps == 0) return failure("--max-steps takes a whole number above 0");
    if (command_ == Run) TRY(vmParser_.applyOverridingOptions());
    adoptClassPathProperty();
    if (passesRestOn()) line_.launch.arguments = std::move(words_);
    line_.useSnapshot = vmParser_.useSnapshot;
    if (line_.launch.mode == Launch::Mode::Jar) line_.classPath = line_.launch.what;
    if (!inspects() && !line_.classPath && hasProgram() && line_.launch.mode != Launch::Mode::Module)
      line_.classPath = command_ == Build ? "" : ".";
    return std::move(line_);
  }

private:
  bool hasProgram() const { return !line_.launch.what.empty(); }
  bool passesRestOn() const { return command_ == Run || command_ == Tool; }
  bool inspects() const { return command_ != Run && command_ != Build; }
  bool takesArguments() const { return command_ == Trace || command_ == Explore; }

  /// Many shell profiles put "." in CLASSPATH. That is not a request to embed whichever folder a build runs in.
  void useClassPathVariable(std::string_view path) {
    Words entries = splitAt(path, ':');
    for (std::string& entry : entries)
      if (command_ == Build && (entry == "." || entry == "./")) entry.clear();
    setClassPath(line_, joinWith(entries, ":"));
  }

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

  /// An option's value may come from an @file too.
  Checked<> expandSecondWord() {
    std::string first = take();
    TRY(hasWord());
    words_.insert(words_.begin(), std::move(first));
    ++literalCount_;
    return {};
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
    if (command_ == Run && splitAt(words_[0], ':')[0] == "-XshowSettings") {
      line_.settingsOption = take();
      return {};
    }
    for (const CommandOption& option : commandOptions()) {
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
    auto ownNames = [&] { return namesOf(describeOptions(command_)); };
    if (!takesProgram(command_)) return failure("unknown option ", words_[0], suggestionFor(words_[0], ownNames()));
    TRY(expandSecondWord());
    for (size_t count = TRY(vmParser_.applyFirst(words_, ownNames)); count > 0; --count) take();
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
    if (command_ == Tool) {
      line_.launch.what = word;
      return {};
    }
    if (!takesProgram(command_) || (hasProgram() && (takesArguments() || command_ == Layout))) {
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

Checked<CommandLine> parseCommandLine(Command command, Words words, bool acceptsBootPaths) {
  return Parser(command, std::move(words), acceptsBootPaths).parse();
}

} // namespace jaot
