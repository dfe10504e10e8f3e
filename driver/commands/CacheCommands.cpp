// `jaot prepare` fills the cache, and `jaot cache` shows and clears it.
#include "driver/build/JdkFiles.h"
#include "driver/commands/Commands.h"
#include "driver/common/Messages.h"
#include "driver/setup/Cache.h"
#include "driver/setup/Display.h"
#include "driver/setup/Images.h"
#include "driver/setup/Progress.h"

#include <filesystem>

namespace jaot {
namespace {

namespace fs = std::filesystem;

constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
    {"boot", "class libraries, booted"},
    {"base", "those, with their common methods compiled"},
    {"packs", "files of JDKs and the JIT, compressed for executables"},
    {"notes", "what the programs that were run have used"},
    {"programs", "those programs, loaded and compiled"},
    {"code", "compiled methods"},
};

struct Usage {
  uint64_t files = 0, bytes = 0;
};

Usage usageOf(const fs::path& folder) {
  Usage usage;
  std::error_code error, vanished;
  for (fs::directory_iterator file(folder, error), end; !error && file != end; file.increment(error))
    if (uint64_t size = file->file_size(vanished); !vanished) usage = {usage.files + 1, usage.bytes + size};
  return usage;
}

} // namespace

Checked<int> prepareCommand(const CommandLine& line) {
  Jdk jdk = TRY(selectJdk(line.jdkHome));
  if (!ImageCache("base", 0).hasRoom())
    return failure("cannot use the cache ", cacheRoot(),
                   ": it needs free space, and a folder that only this user can write; XDG_CACHE_HOME moves it");
  for (ImageLayer layer : {ImageLayer::Boot, ImageLayer::Base}) TRY(obtainImage(jdk, layer));
  PackageWriter package;
  TRY(addJdk(package, jdk, {}, /*withJit=*/true));
  progress::finish();
  progress::notice(concat("JDK ", jdk.version, " at ", jdk.home, " is prepared in ", cacheRoot()));
  return 0;
}

Checked<int> cacheCommand(const CommandLine& line) {
  fs::path root = cacheRoot();
  if (root.empty()) return failure("there is no cache, since neither XDG_CACHE_HOME nor HOME is an absolute path");
  bool clears = line.launch.arguments == Words{"clear"};
  std::string table = displayText(root.native()) + '\n';
  uint64_t total = 0;
  for (auto [name, contents] : kKinds) {
    auto [files, bytes] = usageOf(root / name);
    total += bytes;
    table += concat("  ", padRight(name, 9), padLeft(sizeText(bytes), 10), padLeft(concat(files), 8),
                    files == 1 ? " file   " : " files  ", contents, '\n');
    if (std::error_code error; clears && (fs::remove_all(root / name, error), error))
      return failure("cannot remove ", (root / name).native(), ": ", error.message());
  }
  if (clears)
    progress::notice(concat("removed ", sizeText(total), " from ", root.native()));
  else
    TRY(printOutput(concat(table, "  ", padRight("total", 9), padLeft(sizeText(total), 10), '\n')));
  return 0;
}

} // namespace jaot
