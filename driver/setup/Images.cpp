#include "driver/setup/Images.h"

#include "driver/common/Elf.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Cache.h"
#include "driver/setup/ChildProcess.h"
#include "driver/setup/Installation.h"
#include "driver/setup/Progress.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Loading.h"
#include "runtime/vm/Snapshot.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/wait.h>
#include <unistd.h>

namespace jaot {
namespace {

Checked<std::string> buildIdOf(const std::string& path) {
  Bytes file = TRY(mapFile(path));
  std::string id(textOf(elfBuildId(file)));
  unmapFile(file);
  if (id.empty()) return failure(path, " has no build ID");
  return id;
}

ImageCache cacheOf(ImageLayer layer) {
  // An estimate. It is enough for three JDKs with each of two builds of jaot.
  constexpr size_t kImagesKept = 6;
  return {layer == ImageLayer::Base ? "base" : "boot", kImagesKept};
}

Checked<int> makeImage(const Jdk& jdk, ImageLayer layer) {
  if (layer == ImageLayer::Boot) return TRY(makeSnapshot(std::nullopt, [] { return Checked<>(); })).descriptor;
  announcePreparation(jdk);
  return TRY(withCompiledLibrary(TRY(obtainImage(jdk, ImageLayer::Boot)))).descriptor;
}

/// Some steps of a build catch exceptions and carry on. A class whose initialiser threw would be saved as failed, and
/// so be broken in every run.
Checked<> checkNoClassFailed() {
  Checked<> result;
  forEachClass([&](Class* klass) {
    // Nothing refers to the hidden class of a call site that could not be linked.
    if (klass->state != ClassState::Failed || klass->isHidden) return;
    Object* reason = klass->failure.get();
    result = failure("cannot initialise ", klass->externalName(), reason ? ": " + toModifiedUtf8(reason) : "");
  });
  return result;
}

int saveVm(std::optional<SnapshotFile> base, const BootSettings& boot, FunctionRef<Checked<>()> work, int descriptor) {
  // The options of whichever command happened to need the image must leave no mark on it.
  vmOptions = {};
  if (!base) {
    vmOptions.properties = boot.properties;
    jdk::preparedModules = boot.modules;
  }
  host.loadCompiler = nullptr;
  return withBuildVm(base, [&] {
    Checked<> result = work();
    if (result.ok()) result = checkNoClassFailed();
    if (result.ok())
      result = writeSnapshot([&](Bytes pages) -> Checked<> {
        if (!writeAll(descriptor, pages)) return systemFailure("cannot write", "the saved VM");
        return {};
      });
    return result.ok() ? 0 : reportError(result.error());
  });
}

} // namespace

Checked<std::string> keyOfImage(const Jdk& jdk, ImageLayer layer) {
  std::string key = concat(TRY(buildIdOf("/proc/self/exe")), jdk.origin, ':', jdk.version);
  for (const char* part : {"/lib/modules", "/lib/libjava.so"}) key += TRY(versionOfFile(jdk.home + part));
  return layer == ImageLayer::Base ? key + TRY(buildIdOf(compilerPath())) : key;
}

ImageLayer preferredLayer() {
  const char* choice = std::getenv("JAOT_BASE_IMAGE");
  return choice && std::string_view(choice) == "boot" ? ImageLayer::Boot : ImageLayer::Base;
}

void announcePreparation(const Jdk& jdk) {
  static bool isAnnounced = false;
  if (!std::exchange(isAnnounced, true)) progress::notice(concat("preparing JDK ", jdk.version, "; this is done once"));
}

Checked<SnapshotFile> obtainImage(const Jdk& jdk, ImageLayer layer) {
  ImageFile image = TRY(cacheOf(layer).obtain(TRY(keyOfImage(jdk, layer)), [&] { return makeImage(jdk, layer); }));
  return SnapshotFile{image.descriptor, image.offset};
}

std::optional<SnapshotFile> obtainImageToRun(const Jdk& jdk, ImageLayer layer) {
  if (Checked<std::string> key = keyOfImage(jdk, layer); key.ok()) {
    ImageCache cache = cacheOf(layer);
    if (std::optional<ImageFile> image = cache.find(*key)) return SnapshotFile{image->descriptor, image->offset};
    if (cache.hasRoom()) {
      Checked<SnapshotFile> image = obtainImage(jdk, layer);
      if (image.ok()) return *image;
      reportError(failure(image.error().message, "; going on without that image"));
    }
  }
  return layer == ImageLayer::Base ? obtainImageToRun(jdk, ImageLayer::Boot) : std::nullopt;
}

Checked<SnapshotFile> makeSnapshot(std::optional<SnapshotFile> base, FunctionRef<Checked<>()> work,
                                   const BootSettings& boot) {
  int descriptor = TRY(makeFileInMemory());
  int status = TRY(runInChild([&] { return saveVm(base, boot, work, descriptor); }));
  if (status == 0) return SnapshotFile{descriptor};
  close(descriptor);
  return failure("the VM could not be saved", WIFSIGNALED(status) ? concat(": ", strsignal(WTERMSIG(status))) : "");
}

Checked<SnapshotFile> withCompiledLibrary(SnapshotFile boot) {
  BuildOptions options{.progress = [](std::string_view step, size_t done, size_t total) {
    progress::step(concat("preparing the JDK: ", step), done, total);
  }};
  Checked<SnapshotFile> compiled = makeSnapshot(boot, [&]() -> Checked<> {
    TRY(TRY(loadCompiler())->compileLibrary(options));
    return {};
  });
  close(boot.descriptor);
  progress::clearLine();
  return compiled;
}

Error pendingExceptionError(std::string_view action) {
  printThrowable(takePendingException());
  return failure("cannot ", action);
}

} // namespace jaot
