#include "driver/build/ModulePath.h"

#include "driver/build/ProgramFiles.h"
#include "driver/common/Messages.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/ChildProcess.h"

#include <filesystem>
#include <unistd.h>

namespace jaot {
namespace {

std::optional<std::string> modulePath() {
  std::optional<std::string> path;
  for (const auto& [name, value] : vmOptions.properties)
    if (name == "jdk.module.path") path = value;
  return path;
}

} // namespace

bool usesModulePath(const CommandLine& line) { return modulePath() || line.launch.mode == Launch::Mode::Module; }

Checked<> checkModularProgram(const CommandLine& line) {
  int status = TRY(runInChild([&]() -> int {
    // The JDK reports a failure to resolve modules on standard output.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    describeLaunch(line.launch, line.classPath.value_or(""));
    runProgram(std::nullopt, {.mode = line.launch.mode, .what = line.launch.what, .isDryRun = true});
  }));
  if (status != 0) return failure("cannot build ", line.launch.what, ", because it would not start");
  return {};
}

Checked<> embedModulePath(PackageWriter& package, const Outputs& outputs) {
  Words embedded;
  for (const std::string& entry : splitAt(modulePath().value_or(""), ':')) {
    std::error_code error;
    if (!std::filesystem::exists(entry, error)) continue;
    if (outputs.includes(entry)) return failure("an output would replace an input, ", entry);
    // A jar keeps its name, from which an automatic module takes its own.
    std::string folder = concat(kEmbeddedModules, '/', embedded.size());
    bool isFolder = std::filesystem::is_directory(entry, error);
    embedded.push_back(isFolder ? folder : concat(folder, '/', std::filesystem::path(entry).filename().string()));
    TRY(isFolder ? addNamedFolder(package, entry, folder, TRY(filesOfNamedFolder(entry)), outputs)
                 : package.addFile(entry, embedded.back()));
  }
  std::erase_if(vmOptions.arguments,
                [](const std::string& word) { return word.starts_with("-p=") || word.starts_with("--module-path="); });
  if (!embedded.empty()) vmOptions.arguments.push_back("--module-path=" + joinWith(embedded, ":"));
  return {};
}

} // namespace jaot
