#include "driver/setup/Program.h"

#include "driver/common/Messages.h"
#include "driver/common/Package.h"
#include "driver/setup/Images.h"
#include "frontend/ModuleImage.h"
#include "runtime/classes/Prepared.h"
#include "runtime/jdk/MainMethod.h"
#include "runtime/jdk/Traits.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

namespace jaot {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxClassBytes = 512 * kMiB;

/// Finds the parts of a class path in the order of the JDK's loader, and chooses where an executable shows each.
///
/// The loader in the executable follows the same Class-Path attributes. So parts keep their places relative to each
/// other, and one that is named by an absolute path stays at that path, along with any that it is tied to. Where the
/// groups of tied parts lay on the build's machine leaves no trace.
class ClassPathWalk {
public:
  Checked<> addRoot(const std::string& path) {
    std::error_code error;
    std::string resolved = fs::canonical(path, error);
    if (error) return failure("cannot read ", path, ": ", error.message());
    if (std::ranges::find(roots_, resolved) == roots_.end()) roots_.push_back(resolved);
    return visit(resolved);
  }

  Program finish() {
    std::map<std::string, std::string> places;
    std::vector<Words> groups = tiedGroups();
    for (const Words& group : groups) {
      bool isFixed = std::ranges::any_of(group, [&](const std::string& path) { return fixed_.contains(path); });
      std::string root = concat(kEmbeddedProgram, groups.size() > 1 ? concat('/', &group - groups.data()) : "");
      fs::path ancestor = commonFolderOf(group);
      for (const std::string& path : group)
        places[path] = isFixed ? path : normalize(root / fs::path(path).lexically_relative(ancestor));
    }

    Program program;
    for (const ClassPathEntry& entry : entries_) program.parts.push_back({entry, places[entry.path()]});
    for (const std::string& root : roots_) program.embeddedClassPath.push_back(places[root]);
    return program;
  }

private:
  static bool isWithin(const fs::path& path, const fs::path& folder) {
    return *path.lexically_relative(folder).begin() != "..";
  }

  static std::string normalize(const std::string& path) {
    return (fs::path(path) / "").lexically_normal().parent_path();
  }

  static fs::path commonFolderOf(const Words& paths) {
    std::error_code error;
    fs::path folder = fs::is_directory(paths[0], error) ? fs::path(paths[0]) : fs::path(paths[0]).parent_path();
    for (const std::string& path : paths)
      while (!isWithin(path, folder)) folder = folder.parent_path();
    return folder;
  }

  /// A part is tied to those that it names by a relative path, and to those that it holds.
  std::vector<Words> tiedGroups() const {
    auto leadsTo = [&](const ClassPathEntry& from, const ClassPathEntry& to) {
      return relativeReferences_.contains({from.path(), to.path()}) ||
             (!from.isJar() && isWithin(to.path(), from.path()));
    };
    std::vector<Words> groups;
    std::set<const ClassPathEntry*> grouped;
    for (const ClassPathEntry& first : entries_) {
      if (!grouped.insert(&first).second) continue;
      groups.emplace_back();
      for (std::deque waiting{&first}; !waiting.empty(); waiting.pop_front()) {
        groups.back().push_back(waiting[0]->path());
        for (const ClassPathEntry& other : entries_)
          if ((leadsTo(*waiting[0], other) || leadsTo(other, *waiting[0])) && grouped.insert(&other).second)
            waiting.push_back(&other);
      }
    }
    return groups;
  }

  Checked<> visit(const std::string& path) {
    if (!seen_.insert(path).second) return {};
    entries_.push_back(TRY(ClassPathEntry::open(path, host.release)));
    std::optional<Manifest> manifest = entries_.back().manifest();
    if (!manifest) return {};
    Words targets = manifest->classPath(path);
    // A reference is absolute if it leads to the same place wherever the jar is.
    Words targetsFromElsewhere = manifest->classPath(concat(kEmbeddedRoot, path));
    for (const std::string& named : targets) {
      std::string target = normalize(named);
      std::error_code error;
      if (!fs::exists(target, error) || fs::is_directory(target, error) != named.ends_with('/')) continue;
      if (Checked<> visited = visit(target); !visited.ok()) {
        printNotice(concat("jaot: warning: ", visited.error().message, "; like java, leaving it out"));
        continue;
      }
      if (std::ranges::find(targetsFromElsewhere, named) != targetsFromElsewhere.end())
        fixed_.insert(target);
      else
        relativeReferences_.emplace(path, target);
    }
    return {};
  }

  std::vector<ClassPathEntry> entries_;
  Words roots_;
  std::set<std::string> seen_, fixed_;
  std::set<std::pair<std::string, std::string>> relativeReferences_;
};

struct FoundClass {
  std::vector<uint8_t> bytes;
  std::string source;
};

Checked<std::optional<FoundClass>> findClass(const Program& program, const std::string& name) {
  ModuleImage image = TRY(ModuleImage::open(host.moduleImage));
  std::string path = name + ".class";
  if (std::string_view module = image.moduleOfPackage(name.substr(0, name.rfind('/'))); !module.empty())
    if (std::optional<Bytes> bytes = image.find(module, path))
      return FoundClass{{bytes->begin(), bytes->end()}, std::string(module)};
  for (const ProgramPart& part : program.parts)
    if (part.entry.contains(path)) return FoundClass{TRY(part.entry.read(path)), part.entry.path()};
  return std::nullopt;
}

} // namespace

Checked<Program> openProgram(const CommandLine& line) {
  bool isJar = line.launch.mode == Launch::Mode::Jar;
  ClassPathWalk walk;
  if (isJar) {
    TRY(walk.addRoot(line.launch.what));
  } else if (line.classPath) {
    for (const std::string& path : splitAt(*line.classPath, ':')) {
      // `java` passes over what is not there, so a class path that works for it must work here.
      std::error_code error;
      if (path.empty() || fs::exists(path, error) || error)
        TRY(walk.addRoot(path.empty() ? "." : path));
      else
        printNotice(concat("jaot: warning: ", path, " is on the class path, but does not exist"));
    }
  }
  Program program = walk.finish();
  program.isJar = isJar;
  program.mainClass = isJar ? "" : line.launch.what;
  if (isJar) {
    const ClassPathEntry& jar = program.parts[0].entry;
    if (!jar.isJar()) return failure(line.launch.what, " is a folder, not a jar");
    if (const std::optional<Manifest>& manifest = jar.manifest()) program.mainClass = manifest->mainClass();
  }
  program.mainClass = dottedName(program.mainClass);
  return program;
}

bool declaresMain(const ClassFile& file) { return std::ranges::any_of(file.methods, jdk::mayBeMain); }

Checked<> checkMainClass(const Program& program) {
  if (program.mainClass.empty())
    return failure(program.parts[0].entry.path(), " has no Main-Class in its manifest; name one with -cp JAR CLASS");
  std::set<std::string> visited;
  std::string name = internalName(program.mainClass);
  // The main method may be inherited.
  while (!name.empty() && visited.insert(name).second) {
    std::optional<FoundClass> found = TRY(findClass(program, name));
    if (!found && visited.size() > 1)
      return failure("cannot load main class ", program.mainClass, ": its superclass ", name, " was not found");
    if (!found)
      return failure("main class ", program.mainClass, " was not found ",
                     program.isJar ? "in " + program.parts[0].entry.path() : "on the class path");
    if (std::string advice = jdk::versionAdvice(name, found->bytes); !advice.empty()) return failure(advice);
    Checked<ClassFile> file = parseClassFile(
        found->bytes,
        {.expectedName = name, .newestVersion = jdk::newestClassVersion(), .previewEnabled = vmOptions.previewEnabled});
    if (!file.ok()) return failure("cannot load ", name, ".class in ", found->source, ": ", file.error().message);
    if (file->name() != name) return failure(name, ".class in ", found->source, " holds another class, ", file->name());
    if (declaresMain(*file)) return {};
    name = file->superClass ? file->pool().text(file->superClass) : "";
  }
  return failure("main class ", program.mainClass, " has no method 'public static void main(String[])'");
}

Checked<std::vector<Class*>> prepareProgram(const Program& program, bool includesSigned) {
  std::deque<std::vector<uint8_t>> contents;
  size_t totalBytes = 0;
  std::vector<PreparedSource> sources;
  std::set<std::string> seen;
  for (const auto& [entry, embeddedPath] : program.parts) {
    PreparedSource source{embeddedPath};
    source.attribute = [&manifest = entry.manifest()](std::string_view section, std::string_view name) {
      if (!manifest) return std::optional<std::string>();
      return section.empty() ? manifest->value(name) : manifest->sectionValue(section, name);
    };
    // What is left out here still hides later classes of its name, and is loaded by the executable's own loader: that
    // checks the signatures of a signed jar, and reports a damaged entry if the program reaches it.
    for (const std::string& name : TRY(entry.classNames())) {
      if (!seen.insert(name).second || (entry.isSigned() && !includesSigned)) continue;
      Checked<std::vector<uint8_t>> bytes = entry.read(name + ".class");
      if (!bytes.ok()) continue;
      totalBytes += bytes->size();
      if (totalBytes > kMaxClassBytes)
        return failure(entry.path(), ": the program's classes unpack to more than ", kMaxClassBytes / kMiB, " MB");
      source.classes.emplace_back(name, contents.emplace_back(bytes.take()));
    }
    sources.push_back(std::move(source));
  }
  Result<std::vector<Class*>> classes = prepareClasses(sources);
  if (!classes.ok()) return pendingExceptionError("load the program's classes");
  return classes.take();
}

} // namespace jaot
