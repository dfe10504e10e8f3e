// The start of every executable that `jaot build` writes.

#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "driver/common/VmOptionTable.h"
#include "driver/launcher/CarriedJdk.h"
#include "driver/launcher/ChildJava.h"
#include "driver/launcher/TargetFiles.h"
#include "driver/launcher/Unpacking.h"
#include "driver/setup/JavaCommand.h"

#include <cstdlib>
#include <unistd.h>

namespace jaot {
namespace {

bool asksForNotices() {
  const char* options = secure_getenv("JAOT_OPTIONS");
  return options && (options == std::string_view("--licenses") || options == std::string_view("--licences"));
}

Checked<int> printNotices() {
  if (embedded::writeContents(*embedded::find(kEmbeddedNotices).file, STDOUT_FILENO)) return 0;
  return systemFailure("cannot write", "standard output");
}

std::optional<SnapshotFile> snapshotOf(const PackageIndex& index) {
  if (!index.snapshot.size) return std::nullopt;
  embedded::FilePlace own = embedded::placeOf(index.snapshot);
  SnapshotFile snapshot{own.descriptor, static_cast<uint64_t>(own.position)};
  if (index.baseName.size) {
    embedded::FilePlace base = embedded::placeOf(index.baseSnapshot);
    snapshot.baseDescriptor = base.descriptor;
    snapshot.baseOffset = base.position;
  }
  return snapshot;
}

void limitToCarriedModules(const PackageIndex& index) {
  if (index.modules.size) limitModules(embedded::textAt(index.modules));
}

Checked<int> launchProgram(const PackageIndex& index, Words arguments) {
  VmOptionParser parser;
  TRY(parser.applyToolOptions());
  if (index.options.size) TRY(parser.applyAll(splitAt(embedded::textAt(index.options), '\0')));
  TRY(parser.applyVariable("JAOT_OPTIONS"));
  TRY(parser.applyOverridingOptions());
  TRY(arrangeToSaveProfile());
  limitToCarriedModules(index);
  std::string classPath = embedded::useTargetFolders(index);
  Launch program{index.mode, embedded::pathOnTarget(embedded::textAt(index.command)), std::move(arguments)};
  describeLaunch(program, classPath);
  program.preparedClass = embedded::textAt(index.preparedClass);
  if (program.mode == Launch::Mode::Module && index.preparedClass.size)
    vmOptions.properties.emplace_back("jdk.module.main.class", program.preparedClass);
  runProgram(parser.useSnapshot ? snapshotOf(index) : std::nullopt, program);
}

Checked<int> launchAsJava(const PackageIndex& index, Words arguments) {
  if (embedded::ownFolder().empty()) return failure("a set-uid executable runs only its own program");
  std::string classPath = embedded::useTargetFolders(index);
  CommandLine line = TRY(parseCommandLine(Command::Run, std::move(arguments), /*acceptsBootPaths=*/false));
  if (line.help || !line.jdkHome.empty())
    return failure("the java of an executable has no option ", line.help ? "--help" : "--jdk");
  limitToCarriedModules(index);
  return runAsJava(line, embedded::textAt(index.version), [&](Launch& launch) {
    launch.ignoresPreparedClasses = line.classPath.value_or("") != classPath;
    return snapshotOf(index);
  });
}

Checked<int> launch(Words arguments) {
  const PackageIndex& index = *TRY(embedded::openPackage());
  if (asksForNotices()) return printNotices();
  embedded::useCarriedJdk(index);
  return (embedded::isStartedAsJava() ? launchAsJava : launchProgram)(index, std::move(arguments));
}

} // namespace
} // namespace jaot

int main(int count, char** arguments) {
  jaot::Checked<int> status = jaot::launch({arguments + 1, arguments + count});
  return status.ok() ? *status : jaot::reportError(status.error());
}
