#include "driver/setup/FolderFiles.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "frontend/classfile/ClassFile.h"
#include "frontend/classfile/Descriptor.h"
#include "runtime/base/ReleaseTraits.h"

#include <algorithm>
#include <filesystem>

namespace jaot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kClassSuffix = ".class";
/// Most version control systems' folders start with a dot; these do not.
constexpr std::string_view kVersionControl[] = {"CVS", "RCS", "SCCS", "BitKeeper", "_darcs", "_FOSSIL_", "_MTN"};

bool isPasswordFile(std::string_view name) {
  return name.ends_with(".password") || name.find("jmxremote.password") != name.npos;
}

bool isBareGitRepository(const fs::path& folder) {
  std::error_code error;
  return fs::is_regular_file(folder / "HEAD", error) && fs::is_directory(folder / "objects", error) &&
         fs::is_directory(folder / "refs", error);
}

class FolderWalk {
public:
  FolderWalk(const std::string& folder, bool wantsOnlyClasses) : wantsOnlyClasses_(wantsOnlyClasses) {
    std::error_code error;
    root_ = fs::canonical(folder, error);
    visit(root_, "");
    for (Words* paths : {&found.files, &found.folders, &found.leftOut}) std::ranges::sort(*paths);
  }

  FolderFiles found;
  std::optional<Error> unreadable;

private:
  void visit(const fs::path& realFolder, const std::string& prefix) {
    ancestors_.push_back(realFolder);
    std::error_code error;
    for (fs::directory_iterator file(realFolder, error), end; !error && file != end; file.increment(error))
      consider(*file, prefix + file->path().filename().native());
    if (error) unreadable = failure("cannot read ", realFolder.native(), ": ", error.message());
    ancestors_.pop_back();
  }

  void consider(const fs::directory_entry& file, const std::string& path) {
    std::error_code error;
    bool isFolder = file.is_directory(error);
    if (!isFolder && !file.is_regular_file(error)) return;
    // No package has a dot in its folder's name.
    if (wantsOnlyClasses_ && (isFolder ? path.find('.') != path.npos : !path.ends_with(kClassSuffix))) return;
    fs::path real = file.is_symlink(error) ? fs::canonical(file, error) : file.path();
    if (error || std::ranges::count(ancestors_, real) || !isPublicPath(path) ||
        !isPublicPath(real.lexically_relative(root_).native()) || (isFolder && isBareGitRepository(real))) {
      found.leftOut.push_back(path);
    } else if (isFolder) {
      found.folders.push_back(path);
      visit(real, path + '/');
    } else {
      found.files.push_back(path);
    }
  }

  bool wantsOnlyClasses_;
  fs::path root_;
  std::vector<fs::path> ancestors_;
};

/// A class file that cannot be parsed counts, so that loading it fails as with `java`.
bool isClassAt(const std::string& folder, std::string_view path) {
  std::string_view name = path.substr(0, path.size() - kClassSuffix.size());
  Checked<Bytes> bytes = mapFile(concat(folder, '/', path));
  if (!bytes.ok()) return false;
  Checked<ClassFile> file =
      parseClassFile(*bytes, {.newestVersion = jdk::newestClassVersion(), .previewEnabled = true});
  // Modified UTF-8 encodes the characters past 16 bits differently from a file's name.
  bool isComparable = std::ranges::none_of(bytesOf(name), [](uint8_t byte) { return byte >= 0xf0; });
  bool isClass = file.ok() ? file->name() == name || !isComparable
                           : textOf(*bytes).starts_with("\xca\xfe\xba\xbe") && !name.ends_with("module-info");
  unmapFile(*bytes);
  return isClass;
}

} // namespace

bool isPublicPath(std::string_view path) {
  return std::ranges::none_of(splitAt(path, '/'), [](const std::string& name) {
    return (name.starts_with('.') && name != ".") || std::ranges::count(kVersionControl, name) || isPasswordFile(name);
  });
}

Checked<FolderFiles> filesOfNamedFolder(const std::string& folder) {
  FolderWalk walk(folder, /*wantsOnlyClasses=*/false);
  if (walk.unreadable) return *walk.unreadable;
  return std::move(walk.found);
}

FolderFiles classFilesOfFolder(const std::string& folder, std::string_view mainClass) {
  Words files = FolderWalk(folder, /*wantsOnlyClasses=*/true).found.files;
  std::string mainFile = concat(internalName(mainClass), kClassSuffix);
  std::erase_if(files, [&](const std::string& path) { return path != mainFile && !isClassAt(folder, path); });
  return {std::move(files)};
}

} // namespace jaot
