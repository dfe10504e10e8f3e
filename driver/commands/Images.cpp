#include "driver/commands/Images.h"

#include "driver/commands/Cache.h"
#include "driver/commands/ChildProcess.h"
#include "driver/commands/Installation.h"
#include "driver/common/Elf.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "runtime/Exceptions.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace jaot {
namespace {

Checked<std::string> buildIdOf(const std::string& path) {
  Bytes file = TRY(mapFile(path));
  std::string id(textOf(elfBuildId(file)));
  munmap(const_cast<uint8_t*>(file.data()), file.size());
  if (id.empty()) return failure(path, " has no build ID");
  return id;
}

/// Names this very jaot and this very JDK, which may be updated in place.
Checked<std::string> keyOf(const Jdk& jdk, ImageLayer layer) {
  std::string key = concat(TRY(buildIdOf("/proc/self/exe")), jdk.home, ':', jdk.version);
  for (const char* part : {"/lib/modules", "/lib/libjava.so"}) {
    struct stat status;
    if (stat((jdk.home + part).c_str(), &status) != 0) return systemFailure("cannot read", jdk.home + part);
    key += concat(':', status.st_ino, ':', status.st_size, ':', status.st_mtim.tv_sec, '.', status.st_mtim.tv_nsec);
  }
  return layer == ImageLayer::Base ? key + TRY(buildIdOf(compilerPath())) : key;
}

ImageCache cacheOf(ImageLayer layer) { return ImageCache(layer == ImageLayer::Base ? "base" : "boot"); }

Checked<SnapshotFile> makeImage(const Jdk& jdk, ImageLayer layer) {
  if (layer == ImageLayer::Boot) return makeSnapshot(std::nullopt, [] { return Checked<>(); });
  if (isatty(STDERR_FILENO))
    printNotice(concat("jaot: compiling the class library of JDK ", jdk.version, "; this is done once"));
  SnapshotFile boot = TRY(obtainImage(jdk, ImageLayer::Boot));
  Checked<SnapshotFile> base = makeSnapshot(boot, []() -> Checked<> {
    TRY(TRY(loadCompiler())->compileLibrary({}));
    return {};
  });
  close(boot.descriptor);
  return base;
}

int saveVm(std::optional<SnapshotFile> base, FunctionRef<Checked<>()> work, int descriptor) {
  // The options of whichever command happened to need the image must leave no mark on it.
  vmOptions = {};
  host.loadCompiler = nullptr;
  return withBuildVm(base, [&] {
    Checked<> result = work();
    if (result.ok()) result = writeSnapshot(descriptor);
    return result.ok() ? 0 : reportError(result.error());
  });
}

} // namespace

ImageLayer preferredLayer() {
  const char* choice = std::getenv("JAOT_BASE_IMAGE");
  return choice && std::string_view(choice) == "boot" ? ImageLayer::Boot : ImageLayer::Base;
}

Checked<SnapshotFile> obtainImage(const Jdk& jdk, ImageLayer layer) {
  std::string key = TRY(keyOf(jdk, layer));
  ImageCache cache = cacheOf(layer);
  if (std::optional<SnapshotFile> image = cache.find(key)) return *image;
  return cache.make(key, [&] { return makeImage(jdk, layer); });
}

std::optional<SnapshotFile> obtainImageToRun(const Jdk& jdk, ImageLayer layer) {
  if (Checked<std::string> key = keyOf(jdk, layer); key.ok()) {
    ImageCache cache = cacheOf(layer);
    if (std::optional<SnapshotFile> image = cache.find(*key)) return image;
    if (cache.hasRoom()) {
      Checked<SnapshotFile> image = cache.make(*key, [&] { return makeImage(jdk, layer); });
      if (image.ok()) return *image;
      reportError(failure(image.error().message, "; going on without that image"));
    }
  }
  return layer == ImageLayer::Base ? obtainImageToRun(jdk, ImageLayer::Boot) : std::nullopt;
}

Checked<SnapshotFile> makeSnapshot(std::optional<SnapshotFile> base, FunctionRef<Checked<>()> work) {
  int descriptor = memfd_create("jaot-snapshot", MFD_CLOEXEC);
  if (descriptor < 0) return systemFailure("cannot make", "a file in memory");
  int status = TRY(runInChild([&] { return saveVm(base, work, descriptor); }));
  if (status == 0) return SnapshotFile{descriptor};
  close(descriptor);
  return failure("the VM could not be saved", WIFSIGNALED(status) ? concat(": ", strsignal(WTERMSIG(status))) : "");
}

Error pendingExceptionError(std::string_view action) {
  printThrowable(takePendingException());
  return failure("cannot ", action);
}

} // namespace jaot
