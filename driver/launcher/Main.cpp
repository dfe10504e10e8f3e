// The start of every executable that `jaot build` writes.

#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "driver/common/VmOptionTable.h"
#include "driver/launcher/Embedded.h"
#include "runtime/code/Compiler.h"

#include <dlfcn.h>
#include <fcntl.h>

namespace jaot {
namespace {

Compiler* loadEmbeddedCompiler() {
  void* library = dlopen(kEmbeddedCompiler, RTLD_LAZY);
  void* factory = library ? dlsym(library, kCompilerFactory) : nullptr;
  if (factory) return reinterpret_cast<Compiler* (*)()>(factory)();
  reportError(failure("cannot load the compiler: ", dlerror(), "; going on without it"));
  return nullptr;
}

Checked<> launch(Words arguments) {
  int executable = open(embedded::kExecutablePath, O_RDONLY | O_CLOEXEC);
  if (executable < 0) return systemFailure("cannot read", embedded::kExecutablePath);
  const PackageIndex& index = *TRY(embedded::map(executable));
  host.javaHome = kEmbeddedJdk;
  host.release = index.release;
  host.moduleImage = embedded::bytesAt(index.moduleImage);
  host.openLibrary = [](const char* path) { return dlopen(path, RTLD_LAZY); };
  if (embedded::find(kEmbeddedCompiler).file) host.loadCompiler = loadEmbeddedCompiler;

  VmOptionParser parser;
  TRY(parser.applyToolOptions());
  if (index.options.size) TRY(parser.applyAll(splitAt(embedded::textAt(index.options), '\0')));
  TRY(parser.applyVariable("JAOT_OPTIONS"));
  TRY(parser.applyOverridingOptions());
  TRY(arrangeToSaveProfile());
  Launch program{index.mode, std::string(embedded::textAt(index.command)), std::move(arguments)};
  describeLaunch(program, embedded::textAt(index.classPath));
  program.what = embedded::textAt(index.launched);

  std::optional<SnapshotFile> snapshot;
  if (parser.useSnapshot && index.snapshot.size) snapshot = {executable, index.snapshot.offset};
  runProgram(snapshot, program);
}

} // namespace
} // namespace jaot

int main(int count, char** arguments) {
  return jaot::reportError(jaot::launch({arguments + 1, arguments + count}).error());
}
