#include "driver/build/Coverage.h"

#include "driver/setup/Progress.h"

#include <algorithm>
#include <filesystem>

namespace jaot {
namespace {

namespace fs = std::filesystem;

/// A launcher is small. A larger program that has a class loader most likely runs mainly its own classes.
constexpr size_t kMostClassesOfLauncher = 2'000;
/// They bound the search of the folder, which may be anything.
constexpr int kDeepestFolder = 2;
constexpr size_t kMostFilesSeen = 10'000;

bool makesLoader(const ClassPathEntry& entry, const Words& classes) {
  return std::ranges::any_of(classes, [&](const std::string& name) {
    if (entry.sizeOf(name + ".class") > kMaxPreparedClassBytes) return false;
    Checked<std::vector<uint8_t>> bytes = entry.read(name + ".class");
    std::string_view text = bytes.ok() ? textOf(*bytes) : "";
    return text.find("java/net/URLClassLoader") != text.npos || text.find("defineClass") != text.npos;
  });
}

/// Those beside the main jar that hold jars which the build was not given.
Words foldersWithOtherJars(const Program& program) {
  std::set<fs::path> known;
  std::error_code error;
  for (const ClassPathEntry* entry : program.allEntries()) known.insert(fs::canonical(entry->path(), error));
  fs::path home = fs::path(program.parts[0].entry.path()).parent_path();
  std::set<std::string> folders;
  size_t seen = 0;
  fs::recursive_directory_iterator walk(home, fs::directory_options::skip_permission_denied, error), end;
  for (; !error && walk != end && ++seen < kMostFilesSeen; walk.increment(error)) {
    if (walk.depth() == kDeepestFolder || known.contains(walk->path())) walk.disable_recursion_pending();
    if (walk.depth() > 0 && walk->path().extension() == ".jar" && !known.contains(walk->path()))
      folders.insert(home / *walk->path().lexically_relative(home).begin());
  }
  return {folders.begin(), folders.end()};
}

} // namespace

void adviseOnCoverage(const Program& program, size_t preparedCount) {
  std::set<std::string> classes;
  bool hasLoader = false;
  for (const ClassPathEntry* entry : program.allEntries()) {
    Checked<Words> names = entry->classNames();
    if (!names.ok()) continue;
    classes.insert(names->begin(), names->end());
    hasLoader = program.isJar && classes.size() <= kMostClassesOfLauncher && (hasLoader || makesLoader(*entry, *names));
  }
  if (preparedCount > 0 && preparedCount < classes.size() / 2)
    progress::notice(
        concat("only ", preparedCount, " of ", classes.size(), " classes could be compiled. If the ",
               "others extend classes of jars that the build was not given, name those with --loader-path"));
  if (!hasLoader) return;
  if (Words folders = foldersWithOtherJars(program); !folders.empty())
    progress::notice(concat("the program has a class loader of its own. If that reads the jars in ",
                            joinWith(folders, ", "), ", they are left to the JIT; name them with --loader-path"));
}

} // namespace jaot
