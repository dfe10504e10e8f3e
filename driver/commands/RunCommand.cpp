#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "driver/common/VmOptionTable.h"
#include "driver/setup/Images.h"
#include "driver/setup/Installation.h"
#include "frontend/jar/ClassPath.h"
#include "runtime/base/ReleaseTraits.h"

namespace jaot {
namespace {

/// A source file is run by the JDK's compiler, which is told its name as the first argument.
Checked<> launchThroughCompiler(Launch& launch, const std::string& release) {
  TRY(VmOptionParser().applyFirst(Words{"--add-modules=ALL-DEFAULT"}));
  if (!release.empty()) vmOptions.properties.emplace_back("jdk.internal.javac.source", release);
  launch.arguments.insert(launch.arguments.begin(), launch.what);
  launch.what = jdk::traits().sourceLauncher;
  return {};
}

} // namespace

Checked<int> runCommand(const CommandLine& line) {
  Jdk jdk = TRY(selectJdk(line.jdkHome));
  if (line.printVersion || line.showVersion)
    printNotice(concat("openjdk version \"", jdk.version, "\"\n", productVersion(), " with the JDK at ", jdk.home));
  if (line.printVersion) return 0;

  Launch launch = line.launch;
  if (launch.what.empty()) return failure("no program to run; see 'jaot run --help'");
  if (launch.mode == Launch::Mode::Jar) TRY(TRY(ClassPathEntry::open(launch.what, host.release)).checkLaunchable());
  if (launch.mode == Launch::Mode::Source) TRY(launchThroughCompiler(launch, line.sourceRelease));
  describeLaunch(launch, line.classPath.value_or(""));

  TRY(arrangeToSaveProfile());
  bool compiles = vmOptions.mode != ExecutionMode::InterpretOnly;
  if (compiles) host.loadCompiler = loadCompilerForJit;
  ImageLayer layer = compiles ? preferredLayer() : ImageLayer::Boot;
  runProgram(line.useSnapshot ? obtainImageToRun(jdk, layer) : std::nullopt, launch);
}

} // namespace jaot
