#include "driver/commands/Commands.h"
#include "driver/setup/BootPaths.h"
#include "driver/setup/Images.h"
#include "driver/setup/Installation.h"
#include "driver/setup/JavaCommand.h"
#include "driver/setup/Remembering.h"
#include "frontend/jar/ClassPath.h"

namespace jaot {

Checked<int> runCommand(const CommandLine& line) { return runOn(TRY(selectJdk(line.jdkHome)), line); }

Checked<int> runOn(const Jdk& jdk, const CommandLine& line) {
  if (line.launch.mode == Launch::Mode::Jar && !line.launch.what.empty() && !line.printVersion)
    TRY(TRY(ClassPathEntry::open(line.launch.what, host.release)).checkLaunchable());
  useBootPaths();
  bool compiles = vmOptions.mode != ExecutionMode::InterpretOnly;
  if (compiles) host.loadCompiler = loadCompilerForJit;
  return runAsJava(line, concat(versionText(jdk), " with the JDK at ", jdk.home), [&](Launch& launch) {
    std::optional<SnapshotFile> image = obtainImageToRun(jdk, compiles ? preferredLayer() : ImageLayer::Boot);
    return image ? recallProgram(jdk, line, *image, launch) : image;
  });
}

} // namespace jaot
