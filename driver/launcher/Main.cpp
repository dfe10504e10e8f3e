// The start of every executable that `jaot build` writes.

#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "driver/common/VmOptionTable.h"
#include "driver/launcher/CarriedJdk.h"
#include "driver/launcher/TargetFiles.h"
#include "driver/launcher/Unpacking.h"
#include "runtime/vm/Snapshot.h"

#include <cstdlib>
#include <unistd.h>

namespace jaot {
namespace {

bool asksForNotices() {
  const char* options = secure_getenv("JAOT_OPTIONS");
  return options && (options == std::string_view("--licenses") || options == std::string_view("--licences"));
}

Checked<> printNotices() {
  if (embedded::writeContents(*embedded::find(kEmbeddedNotices).file, STDOUT_FILENO)) return {};
  return systemFailure("cannot write", "standard output");
}

Checked<> launch(Words arguments) {
  const PackageIndex& index = *TRY(embedded::openPackage());
  if (asksForNotices()) return printNotices();
  embedded::useCarriedJdk(index);

  VmOptionParser parser;
  TRY(parser.applyToolOptions());
  if (index.options.size) TRY(parser.applyAll(splitAt(embedded::textAt(index.options), '\0')));
  TRY(parser.applyVariable("JAOT_OPTIONS"));
  TRY(parser.applyOverridingOptions());
  TRY(arrangeToSaveProfile());
  Launch program{index.mode, std::string(embedded::textAt(index.command)), std::move(arguments)};
  describeLaunch(program, TRY(embedded::useTargetFolders(index)));
  program.what = embedded::textAt(index.launched);

  SnapshotFile snapshot{embedded::executable(), static_cast<uint64_t>(embedded::positionOf(index.snapshot))};
  if (parser.useSnapshot && index.snapshot.size && canRestore(snapshot)) runProgram(snapshot, program);
  if (index.modules.size) limitModules(embedded::textAt(index.modules));
  runProgram(std::nullopt, program);
}

} // namespace
} // namespace jaot

int main(int count, char** arguments) {
  jaot::Checked<> outcome = jaot::launch({arguments + 1, arguments + count});
  return outcome.ok() ? 0 : jaot::reportError(outcome.error());
}
