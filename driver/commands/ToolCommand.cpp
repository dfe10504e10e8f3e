#include "driver/commands/Commands.h"
#include "driver/commands/JdkTools.h"
#include "driver/common/Messages.h"
#include "driver/common/Spelling.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/Jdk.h"
#include "driver/setup/OptionTable.h"

#include <algorithm>
#include <cstdlib>

namespace jaot {
namespace {

Checked<const JdkTool*> toolNamed(const std::string& name) {
  if (name.empty()) return failure("no tool to run; see 'jaot tool --help'");
  Words names;
  for (const JdkTool& tool : kJdkTools) {
    if (tool.name == name) return &tool;
    names.emplace_back(tool.name);
  }
  return failure("unknown tool ", name, suggestionFor(name, names));
}

/// Expands the wildcards of each class path among the arguments, and gives the last of them.
std::optional<std::string> expandClassPaths(Words& arguments) {
  constexpr std::string_view kJoined = "--class-path=";
  std::optional<std::string> last;
  bool isValue = false;
  for (std::string& word : arguments) {
    if (isValue)
      last = word = expandClassPath(word);
    else if (word.starts_with(kJoined))
      word = concat(kJoined, last.emplace(expandClassPath(word.substr(kJoined.size()))));
    isValue = !isValue && (word == "-cp" || word == "-classpath" || word == "--class-path");
  }
  return last;
}

/// By default jshell runs snippets in a second JVM, unoptimised under a debugger. In its own, they need its class path.
void runSnippetsInProcess(CommandLine& line, const std::string& classPath) {
  Words& arguments = line.launch.arguments;
  auto choosesEngine = [](const std::string& word) {
    return word.starts_with("--execution") || word.starts_with("-execution");
  };
  if (std::ranges::any_of(arguments, choosesEngine)) return;
  arguments.insert(arguments.begin(), "--execution=local");
  line.classPath = classPath;
}

} // namespace

Checked<int> toolCommand(const CommandLine& given) {
  const JdkTool& tool = *TRY(toolNamed(given.launch.what));
  // An empty class path would be the working directory, where a tool must not look for its own services.
  CommandLine line{.launch = {.what = std::string(tool.mainClass)}, .classPath = "/dev/null"};
  Words options = TRY(splitOptionVariable("the tool's options", tool.vmOptions));
  for (const std::string& word : given.launch.arguments) {
    // jshell's -R is for the JVM that runs the snippets.
    bool isForVm = word.starts_with("-J") || (tool.name == "jshell" && word.starts_with("-R"));
    if (isForVm && word.size() == 2) return failure(word, " must be joined to an option of the VM, as in -J-Xmx1g");
    (isForVm ? options : line.launch.arguments).push_back(word.substr(isForVm ? 2 : 0));
  }

  VmOptionParser parser{.acceptsBootPaths = true};
  TRY(parser.applyToolOptions());
  Jdk jdk = TRY(selectJdk(given.jdkHome));
  vmOptions.properties.emplace_back("application.home", jdk.home);
  if (tool.takesClassPath) {
    const char* variable = std::getenv("CLASSPATH");
    if (variable) vmOptions.properties.emplace_back("env.class.path", expandClassPath(variable));
    std::optional<std::string> named = expandClassPaths(line.launch.arguments);
    if (tool.name == "jshell") runSnippetsInProcess(line, named.value_or(variable ? expandClassPath(variable) : "."));
  }
  TRY(parser.applyAll(options));
  TRY(parser.applyOverridingOptions());
  line.useSnapshot = parser.useSnapshot;
  return runOn(jdk, line);
}

} // namespace jaot
