#include "driver/build/JarProfiles.h"

#include "driver/common/Messages.h"
#include "driver/common/ProfileFile.h"
#include "runtime/memory/Layout.h"

namespace jaot {
namespace {

/// For all jars together. An estimate that bounds a build's memory, at several times the profile of a large program.
constexpr uint64_t kMostBytes = 32 * kMiB;

Checked<std::string> readEntry(const ClassPathEntry& jar, const std::string& name, uint64_t& bytesLeft) {
  std::string place = concat(name, " in ", jar.path());
  if (jar.sizeOf(name) > bytesLeft)
    return failure("the profile ", place, " is too large: those of all jars may hold ", kMostBytes / kMiB, " MB");
  bytesLeft -= jar.sizeOf(name);
  std::vector<uint8_t> bytes = TRY(jar.read(name));
  TRY(checkProfile(textOf(bytes), place));
  return std::string(textOf(bytes));
}

} // namespace

Words profilesOfJars(const Program& program) {
  Words profiles;
  uint64_t bytesLeft = kMostBytes;
  for (const ClassPathEntry* entry : program.allEntries())
    for (const std::string& name : entry->entryNames()) {
      if (!entry->isJar() || !name.starts_with("META-INF/jaot/") || !name.ends_with(".profile")) continue;
      if (Checked<std::string> profile = readEntry(*entry, name, bytesLeft); profile.ok())
        profiles.push_back(profile.take());
      else
        printNotice(concat("jaot: warning: ", profile.error().message, "; building without it"));
    }
  return profiles;
}

} // namespace jaot
