#include "driver/setup/JavaCommand.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "driver/common/VmOptionTable.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/CallByName.h"
#include "runtime/library/jni/PlatformString.h"

#include <unistd.h>

namespace jaot {
namespace {

constexpr std::string_view kHelper = "sun/launcher/LauncherHelper";

Error noProgram() { return failure("no program to run; see 'jaot run --help'"); }

/// A source file is run by the JDK's compiler, which is told its name as the first argument.
Checked<> launchThroughCompiler(Launch& launch, const std::string& release) {
  TRY(VmOptionParser().applyFirst(Words{"--add-modules=ALL-DEFAULT"}));
  if (!release.empty()) vmOptions.properties.emplace_back("jdk.internal.javac.source", release);
  launch.arguments.insert(launch.arguments.begin(), launch.what);
  launch.what = jdk::traits().sourceLauncher;
  return {};
}

void printVersion(const CommandLine& line, std::string_view text) {
  if (line.printVersion || line.showVersion)
    writeAll(line.versionIsOutput ? STDOUT_FILENO : STDERR_FILENO, bytesOf(printable(text) + '\n'));
}

/// Gives the exit code, if the program is not to run.
Result<std::optional<int>> inform(const CommandLine& line, std::string_view versionText) {
  if (!line.settingsOption.empty())
    TRY(callStaticByName<void>(
        kHelper, "showSettings", /*printToStderr=*/true, TRY(newPlatformString(line.settingsOption)),
        static_cast<int64_t>(vmOptions.initialHeapBytes), static_cast<int64_t>(vmOptions.maxHeapBytes), int64_t{0}));
  if (line.listsModules) {
    TRY(callStaticByName<void>(kHelper, "listModules"));
    return std::optional(0);
  }
  if (!line.moduleToDescribe.empty()) {
    TRY(callStaticByName<void>(kHelper, "describeModule", TRY(newPlatformString(line.moduleToDescribe))));
    return std::optional(0);
  }
  printVersion(line, versionText);
  if (line.printVersion) return std::optional(0);
  return line.launch.what.empty() ? std::optional(reportError(noProgram())) : std::nullopt;
}

} // namespace

Checked<int> runAsJava(const CommandLine& line, std::string_view versionText,
                       FunctionRef<std::optional<SnapshotFile>(Launch&)> chooseSnapshot) {
  Launch launch = line.launch;
  if (!line.settingsOption.empty() || line.listsModules || !line.moduleToDescribe.empty()) {
    launch.onStarted = [&] { return inform(line, versionText); };
  } else {
    printVersion(line, versionText);
    if (line.printVersion) return 0;
    if (launch.what.empty()) return noProgram();
  }
  if (launch.mode == Launch::Mode::Source) TRY(launchThroughCompiler(launch, line.sourceRelease));
  describeLaunch(launch, line.classPath.value_or(""));
  TRY(arrangeToSaveProfile());
  std::optional<SnapshotFile> snapshot = line.useSnapshot ? chooseSnapshot(launch) : std::nullopt;
  runProgram(snapshot, launch);
}

} // namespace jaot
