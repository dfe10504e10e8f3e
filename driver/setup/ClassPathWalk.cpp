// The executable's class loader follows the same Class-Path attributes as the build. So parts that name each other by
// relative paths are "tied", and keep their relative places. A part that is named by an absolute path stays at that
// path, with all that are tied to it. Other groups of tied parts move, and leave no trace of the build's folders.
#include "driver/setup/ClassPathWalk.h"

#include "driver/common/Messages.h"
#include "driver/common/Package.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <unistd.h>

namespace jaot {
namespace {

namespace fs = std::filesystem;

/// It bounds the work. An estimate, far above what real manifests have.
constexpr size_t kMaxClassPathAttribute = 1'000'000;

bool isWithin(const fs::path& path, const fs::path& folder) { return *path.lexically_relative(folder).begin() != ".."; }

std::string normalize(const std::string& path) { return (fs::path(path) / "").lexically_normal().parent_path(); }

fs::path commonFolderOf(const Words& paths) {
  std::error_code error;
  fs::path folder = fs::is_directory(paths[0], error) ? fs::path(paths[0]) : fs::path(paths[0]).parent_path();
  for (const std::string& path : paths)
    while (!isWithin(path, folder)) folder = folder.parent_path();
  return folder;
}

class ClassPathWalk {
public:
  ClassPathWalk(ProgramUse use, const Launch& launch) : use_(use), launch_(launch) {}

  Checked<Program> run(const Words& given) {
    Words roots;
    for (const std::string& path : given) {
      std::error_code error;
      roots.push_back(fs::canonical(path.empty() ? "." : path, error));
      if (error) return failure("cannot read ", path.empty() ? "the working directory" : path, ": ", error.message());
      if (!path.empty()) named_.insert(roots.back());
    }
    for (const std::string& root : roots) {
      rootFolder_ = fs::path(root).parent_path();
      TRY(visit(root, std::nullopt));
    }

    if (use_ == ProgramUse::Run) return std::move(program_);
    placeParts();
    for (const std::string& root : roots) {
      if (const ProgramPart* part = partAt(root)) addToClassPath(part->embeddedPath);
      if (!named_.contains(root) && !isNamed(root)) addToClassPath(".");
    }
    for (const FolderReference& folder : folderReferences_)
      if (const ProgramPart& jar = program_.parts[folder.jar]; jar.embeddedPath != jar.entry.path())
        program_.targetFolders.push_back({.embeddedPath = folder.reference.resolveFrom(jar.embeddedPath),
                                          .path = folder.fromRoot,
                                          .hasClasses = partAt(folder.path) != nullptr});
    return std::move(program_);
  }

private:
  /// A relative reference to a folder that the user did not name.
  struct FolderReference {
    size_t jar;
    ClassPathReference reference;
    std::string path, fromRoot;
  };

  ProgramPart* partAt(const std::string& path) {
    auto found = indices_.find(path);
    return found == indices_.end() ? nullptr : &program_.parts[found->second];
  }

  /// Whether the user named this path, or a folder that holds it.
  bool isNamed(const std::string& path) const {
    std::error_code error;
    fs::path real = fs::canonical(path, error);
    return !error && std::ranges::any_of(named_, [&](const std::string& named) {
      return isPublicPath(real.lexically_relative(named).native());
    });
  }

  void addToClassPath(const std::string& path) {
    if (!std::ranges::count(program_.embeddedClassPath, path)) program_.embeddedClassPath.push_back(path);
  }

  Checked<> visit(const std::string& path, std::optional<Referrer> referrer) {
    if (!seen_.insert(path).second) return {};
    if (std::error_code error; use_ == ProgramUse::Run && !fs::is_regular_file(path, error))
      return failure(path, " is not a jar");
    Checked<ClassPathEntry> entry = ClassPathEntry::open(path, host.release);
    if (!entry.ok()) {
      bool isRequired = !referrer && (use_ == ProgramUse::Inspection || launch_.mode == Launch::Mode::Jar ||
                                      access(path.c_str(), R_OK) != 0);
      if (isRequired || use_ == ProgramUse::Run) return entry.error();
      printNotice(concat("jaot: warning: ", entry.error().message, "; like java, leaving it out"));
      return {};
    }

    ProgramPart part{.entry = entry.take(), .embeddedPath = path, .referrer = std::move(referrer)};
    if (!part.entry.isJar() && use_ == ProgramUse::Executable) {
      part.isNamed = isNamed(path);
      part.contents = part.isNamed ? TRY(filesOfNamedFolder(path)) : classFilesOfFolder(path, launch_.what);
      part.entry.showOnly(part.contents.files);
      if (!part.isNamed) program_.unnamedFolders.push_back(path);
      if (!part.isNamed && part.contents.files.empty()) return {};
    }
    std::vector<ClassPathReference> references;
    if (const std::optional<Manifest>& manifest = part.entry.manifest()) {
      if (manifest->value("Class-Path").value_or("").size() > kMaxClassPathAttribute)
        return failure(path, ": its Class-Path is longer than the limit of ", kMaxClassPathAttribute, " bytes");
      references = manifest->classPath();
    }
    size_t index = indices_[path] = program_.parts.size();
    program_.parts.push_back(std::move(part));
    for (const ClassPathReference& reference : references) TRY(follow(index, reference));
    return {};
  }

  Checked<> follow(size_t jar, const ClassPathReference& reference) {
    std::string from = program_.parts[jar].entry.path(), resolved = reference.resolveFrom(from);
    std::string target = normalize(resolved);
    bool isFolder = resolved.ends_with('/');
    std::error_code error;
    // The target may have the folder, even if this machine does not.
    if (isFolder && !reference.isAbsolute() && !isNamed(target))
      folderReferences_.push_back({jar, reference, target, fs::path(target).lexically_relative(rootFolder_)});
    if (!fs::exists(target, error) || fs::is_directory(target, error) != isFolder) return {};
    TRY(visit(target, Referrer{jar, reference.url}));
    if (reference.isAbsolute())
      fixed_.insert(target);
    else
      relativeReferences_.emplace(from, target);
    return {};
  }

  /// A part is tied to those that it names by a relative path, and a named folder to those that it holds.
  std::vector<Words> tiedGroups() const {
    auto leadsTo = [&](const ProgramPart& from, const ProgramPart& to) {
      return relativeReferences_.contains({from.entry.path(), to.entry.path()}) ||
             (from.isNamed && isWithin(to.entry.path(), from.entry.path()));
    };
    std::vector<Words> groups;
    std::set<const ProgramPart*> grouped;
    for (const ProgramPart& first : program_.parts) {
      if (!grouped.insert(&first).second) continue;
      groups.emplace_back();
      for (std::deque waiting{&first}; !waiting.empty(); waiting.pop_front()) {
        groups.back().push_back(waiting[0]->entry.path());
        for (const ProgramPart& other : program_.parts)
          if ((leadsTo(*waiting[0], other) || leadsTo(other, *waiting[0])) && grouped.insert(&other).second)
            waiting.push_back(&other);
      }
    }
    return groups;
  }

  void placeParts() {
    std::vector<Words> groups = tiedGroups();
    for (const Words& group : groups) {
      bool isFixed = std::ranges::any_of(group, [&](const std::string& path) { return fixed_.contains(path); });
      std::string root = concat(kEmbeddedProgram, groups.size() > 1 ? concat('/', &group - groups.data()) : "");
      fs::path ancestor = commonFolderOf(group);
      for (const std::string& path : group) {
        partAt(path)->embeddedPath = isFixed ? path : normalize(root / fs::path(path).lexically_relative(ancestor));
        partAt(path)->group = isFixed ? "" : root;
      }
    }
  }

  ProgramUse use_;
  const Launch& launch_;
  Program program_;
  std::map<std::string, size_t> indices_;
  std::set<std::string> named_, seen_, fixed_;
  std::set<std::pair<std::string, std::string>> relativeReferences_;
  std::vector<FolderReference> folderReferences_;
  /// Holds the jar whose references are being followed. On the target, the executable stands in that jar's place.
  fs::path rootFolder_;
};

} // namespace

Checked<Program> walkClassPath(const Words& roots, ProgramUse use, const Launch& launch) {
  return ClassPathWalk(use, launch).run(roots);
}

} // namespace jaot
