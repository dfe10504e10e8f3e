#include "driver/setup/Jdk.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/setup/Cache.h"
#include "driver/setup/Installation.h"
#include "frontend/image/ModuleImage.h"
#include "frontend/support/Text.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <unistd.h>

namespace jaot {
namespace {

/// "17, 21 or 25".
std::string supportedReleases() {
  std::string text;
  for (const jdk::Traits& traits : jdk::kReleases)
    text += concat(text.empty() ? "" : &traits == std::end(jdk::kReleases) - 1 ? " or " : ", ", traits.release);
  return text;
}

Checked<std::string> resolveLinks(const std::string& path, std::string_view source) {
  char resolved[PATH_MAX];
  if (!realpath(path.c_str(), resolved)) return systemFailure(concat(source, " names no JDK at"), path);
  return resolved;
}

Checked<std::string> findHome(const std::string& chosenHome) {
  if (!chosenHome.empty()) return resolveLinks(chosenHome, "--jdk");
  if (const char* home = std::getenv("JAVA_HOME"); home && *home) return resolveLinks(home, "JAVA_HOME");
  const char* searchPath = std::getenv("PATH");
  for (const std::string& folder : splitAt(searchPath ? searchPath : "", ':')) {
    std::string java = (folder.empty() ? "." : folder) + "/java";
    if (access(java.c_str(), X_OK) != 0) continue;
    std::string program = TRY(resolveLinks(java, "PATH"));
    return resolveLinks(program.substr(0, program.rfind('/')) + "/..", "PATH");
  }
  return failure("no JDK found: install OpenJDK ", supportedReleases(), ", or name one with --jdk or JAVA_HOME");
}

Checked<std::string> readVersion(const std::string& home) {
  Checked<std::string> release = readFile(home + "/release");
  if (!release.ok()) return failure(home, " is not a JDK: ", release.error().message);
  for (const std::string& line : splitAt(*release, '\n'))
    if (line.starts_with("JAVA_VERSION=\"")) return splitAt(line, '"')[1];
  return failure(home, " is not a JDK: its release file has no JAVA_VERSION");
}

} // namespace

std::string versionText(const Jdk& jdk) { return concat("openjdk version \"", jdk.version, "\"\n", productVersion()); }

Checked<Jdk> selectJdk(const std::string& chosenHome) {
  Jdk jdk{TRY(findHome(chosenHome))};
  jdk.version = TRY(readVersion(jdk.home));
  host.release = std::strtoul(jdk.version.c_str(), nullptr, 10);
  if (!jdk::traitsOf(host.release))
    return failure("the JDK at ", jdk.home, " is version ", jdk.version, ", but jaot supports only JDK ",
                   supportedReleases(), "; name another with --jdk or JAVA_HOME");

  std::string modules = jdk.home + "/lib/modules";
  host.moduleImage = TRY(mapFile(modules));
  host.copyFromModules = [](Bytes part, uint8_t* copy) {
    std::ranges::copy(part, copy);
    return discardAround(part, host.moduleImage), true;
  };
  if (auto image = ModuleImage::open(host.moduleImage); !image.ok())
    return failure(modules, ": ", image.error().message);
  std::error_code error;
  jdk.origin = std::filesystem::read_symlink(std::filesystem::path(jdk.home) / kOriginLink, error);
  if (error) jdk.origin = jdk.home;
  host.javaHome = jdk.home;
  host.advise = [](std::string_view text) { reportError(failure(text)); };
  host.codeCacheFolder = cacheFolder("code");
  host.openLibrary = [](const char* path) { return dlopen(path, RTLD_LAZY); };
  return jdk;
}

} // namespace jaot
