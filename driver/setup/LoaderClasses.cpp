#include "driver/setup/LoaderClasses.h"

#include "driver/common/Messages.h"
#include "driver/setup/Program.h"
#include "runtime/base/ReleaseTraits.h"

#include <filesystem>

namespace jaot {
namespace {

/// They bound a build's time and memory, and what lies beyond is left to the JIT. An EAR has three levels.
constexpr unsigned kDeepestNesting = 3;
constexpr uint64_t kMostNestedBytes = 1024 * kMiB;

bool isArchive(std::string_view name) { return name.ends_with(".jar") || name.ends_with(".war"); }

class Opener {
public:
  explicit Opener(std::deque<ClassPathEntry>& found) : found_(found) {}

  /// What is damaged is for the program's loader to report.
  void addJarsIn(const ClassPathEntry& outer, unsigned depth = 0) {
    if (depth == kDeepestNesting) return;
    for (const std::string& file : outer.entryNames()) {
      if (!isArchive(file) || outer.sizeOf(file) > bytesLeft_) continue;
      bytesLeft_ -= outer.sizeOf(file);
      Checked<ClassPathEntry> jar = outer.openNested(file, host.release);
      if (jar.ok()) addJarsIn(found_.emplace_back(jar.take()), depth + 1);
    }
  }

  Checked<> addNamed(const std::string& path) {
    ClassPathEntry& entry = found_.emplace_back(TRY(ClassPathEntry::open(path, host.release)));
    if (!entry.isJar()) entry.showOnly(TRY(filesOfNamedFolder(path)).files);
    addJarsIn(entry);
    return {};
  }

private:
  std::deque<ClassPathEntry>& found_;
  uint64_t bytesLeft_ = kMostNestedBytes;
};

} // namespace

Checked<> openLoaderSources(Program& program, const Words& loaderPath) {
  Opener opener(program.loaderSources);
  for (const ProgramPart& part : program.parts) opener.addJarsIn(part.entry);
  for (const std::string& path : loaderPath)
    if (Checked<> added = opener.addNamed(path); !added.ok()) return failure("--loader-path: ", added.error().message);
  return {};
}

std::map<std::string, ClassFileRef> classesForOwnLoaders(const Program& program,
                                                         FunctionRef<bool(const std::string&)> isTaken) {
  std::map<std::string, ClassFileRef> classes;
  uint64_t bytesLeft = kMaxClassBytes;
  auto add = [&](const ClassPathEntry& entry, bool isOnClassPath) {
    Checked<Words> names = entry.classNames();
    for (const std::string& name : names.ok() ? names.take() : Words()) {
      std::string file = name + ".class";
      if ((isOnClassPath && isTaken(name)) || entry.sizeOf(file) > std::min(kMaxPreparedClassBytes, bytesLeft))
        continue;
      bytesLeft -= entry.sizeOf(file);
      Checked<std::vector<uint8_t>> bytes = entry.read(file);
      if (!bytes.ok()) continue;
      Checked<ClassFile> parsed =
          parseClassFile(*bytes, {.newestVersion = jdk::newestClassVersion(), .previewEnabled = true});
      if (parsed.ok()) classes.try_emplace(std::string(parsed->name()), &entry, std::move(file));
    }
  };
  for (const ProgramPart& part : program.parts)
    if (part.module.empty()) add(part.entry, /*isOnClassPath=*/true);
  for (const ClassPathEntry& entry : program.loaderSources) add(entry, /*isOnClassPath=*/false);
  return classes;
}

} // namespace jaot
