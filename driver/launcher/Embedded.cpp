#include "driver/launcher/Embedded.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/launcher/Interposing.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <climits>
#include <elf.h>
#include <fcntl.h>
#include <filesystem>
#include <sys/auxv.h>
#include <unistd.h>

// See Placeholders.ld.
asm(".pushsection .jaot.code, \"ax\"; .quad 0; .section .jaot.package, \"a\"; .quad 0; .popsection");

namespace jaot::embedded {
namespace {

constinit int descriptor = -1;
constinit struct stat executableStatus = {};
constinit Bytes package;
constinit off_t packagePosition = 0;
constinit std::span<const EmbeddedFile> table;
constinit int baseDescriptor = -1;
constinit Bytes base;
[[clang::no_destroy]] std::string folderOfExecutable;

struct ShownFolder {
  std::string embedded, real;
};
[[clang::no_destroy]] constinit std::vector<ShownFolder> shownFolders;

/// An absolute path without ".", ".." or repeated slashes.
class NormalPath {
public:
  /// False if the path is too long for the system too.
  bool append(std::string_view path) {
    while (!path.empty()) {
      std::string_view name = path.substr(0, path.find('/'));
      path.remove_prefix(std::min(name.size() + 1, path.size()));
      if (name == "..") {
        if (size_ > 0) size_ = text().rfind('/');
      } else if (!name.empty() && name != ".") {
        if (size_ + 1 + name.size() > PATH_MAX) return false;
        letters_[size_++] = '/';
        size_ += name.copy(letters_ + size_, name.size());
      }
    }
    return true;
  }
  std::string_view text() const { return {letters_, size_}; }

private:
  char letters_[PATH_MAX];
  size_t size_ = 0;
};

bool liesIn(std::string_view path, std::string_view folder) {
  return path.size() > folder.size() && path.starts_with(folder) && path[folder.size()] == '/';
}

const EmbeddedFile* fileNamed(std::string_view name) {
  auto file = std::ranges::lower_bound(table, name, {}, [](const EmbeddedFile& each) { return textAt(each.path); });
  return file != table.end() && textAt(file->path) == name ? &*file : nullptr;
}

const EmbeddedFile* fileShownAt(std::string_view name, const char* path) {
  for (const ShownFolder& folder : shownFolders) {
    NormalPath embedded;
    if (!liesIn(name, folder.real) || !embedded.append(folder.embedded) ||
        !embedded.append(name.substr(folder.real.size())))
      continue;
    // A real folder stays itself, so that it can be written and watched.
    if (const EmbeddedFile* file = fileNamed(embedded.text()))
      return S_ISDIR(file->mode) && REAL(access)(path, F_OK) == 0 ? nullptr : file;
  }
  return nullptr;
}

/// A process that starts without a standard stream must not find this file in its place.
int openToKeep(const char* path) {
  int low = open(path, O_RDONLY | O_CLOEXEC);
  if (low < 0 || low > STDERR_FILENO) return low;
  int high = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(low);
  return high;
}

Checked<> findOwnFolder() {
  if (getauxval(AT_SECURE)) return {};
  std::error_code error;
  folderOfExecutable = std::filesystem::read_symlink(kExecutablePath, error).parent_path();
  if (error) return failure("cannot read ", kExecutablePath, ": ", error.message());
  return {};
}

Checked<> openBase(const PackageIndex& index) {
  if (ownFolder().empty())
    return failure("a set-uid executable cannot trust its base, ", textAt(index.baseName), "; build it without --base");
  std::string path = std::filesystem::path(ownFolder()) / textAt(index.baseName);
  baseDescriptor = openToKeep(path.c_str());
  if (baseDescriptor < 0) return systemFailure("cannot read this executable's base,", path);
  base = TRY(mapFile(baseDescriptor, path));
  if (base.size() != index.base.size ||
      *reinterpret_cast<const BaseIdentity*>(base.last(sizeof index.base).data()) != index.base)
    return failure(path, " is not the base that this executable was built with");
  return {};
}

} // namespace

Checked<const PackageIndex*> openPackage() {
  descriptor = openToKeep(kExecutablePath);
  if (descriptor < 0 || fstat(descriptor, &executableStatus) != 0) return systemFailure("cannot read", kExecutablePath);
  for (const Elf64_Phdr& segment : std::span(reinterpret_cast<Elf64_Phdr*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM))) {
    if (segment.p_type != PT_LOAD) continue;
    if (segment.p_vaddr >= kCodeBase && segment.p_vaddr < kCodeEnd)
      host.mappedCodeBytes = segment.p_vaddr + segment.p_memsz - kCodeBase;
    package = {reinterpret_cast<const uint8_t*>(segment.p_vaddr), segment.p_filesz};
    packagePosition = static_cast<off_t>(segment.p_offset);
  }
  const auto* index = reinterpret_cast<const PackageIndex*>(std::to_address(package.end())) - 1;
  if (!host.mappedCodeBytes || executableStatus.st_size < placeOf({package.size()}).position ||
      index->magic != PackageIndex::kMagic)
    return failure("this executable holds no program: it was cut short, or not made by 'jaot build'");
  TRY(findOwnFolder());
  if (index->baseName.size) TRY(openBase(*index));
  table = {reinterpret_cast<const EmbeddedFile*>(bytesAt(index->files).data()),
           index->files.size / sizeof(EmbeddedFile)};
  return index;
}

int executable() { return descriptor; }

std::string_view ownFolder() { return folderOfExecutable; }

FilePlace placeOf(Extent extent) {
  if (extent.offset >= Extent::kInBase) return {baseDescriptor, static_cast<off_t>(extent.offset - Extent::kInBase)};
  return {descriptor, packagePosition + static_cast<off_t>(extent.offset)};
}

Bytes bytesAt(Extent extent) {
  return (extent.offset >= Extent::kInBase ? base : package).subspan(extent.offset % Extent::kInBase, extent.size);
}

void showInRealFolder(std::string embeddedFolder, std::string realFolder) {
  shownFolders.push_back({std::move(embeddedFolder), std::move(realFolder)});
}

std::string pathOnTarget(std::string_view embeddedPath) {
  for (const auto& [embedded, real] : shownFolders)
    if (liesIn(embeddedPath, embedded)) return concat(real, embeddedPath.substr(embedded.size()));
  return std::string(embeddedPath);
}

void normalize(const char* path, char* result) {
  NormalPath normal;
  normal.append(path);
  result[normal.text().copy(result, PATH_MAX - 1)] = 0;
}

std::span<const EmbeddedFile> files() { return table; }

Lookup find(const char* path, const EmbeddedFile* folder) {
  if (table.empty() || !path || (path[0] != '/' && !folder)) return {};
  NormalPath normal;
  if (path[0] != '/') normal.append(textAt(folder->path));
  if (!normal.append(path)) return {};
  std::string_view name = normal.text();
  const EmbeddedFile* file = fileNamed(name);
  if (!file) file = fileShownAt(name, path);
  return {file || liesIn(name, kEmbeddedRoot), file};
}

void describe(const EmbeddedFile& file, struct stat& status) {
  // Java takes a time of 0 for a missing file, and a device and inode for a file's identity.
  timespec time = {.tv_sec = std::max<time_t>(executableStatus.st_mtime, 1)};
  constexpr dev_t kDevice = 0x6a61'6f74;
  status = {};
  status.st_dev = kDevice;
  status.st_ino = &file - table.data() + 1;
  // The file system is read-only, not the file. A copy inherits this mode, and its owner must be able to write to it.
  status.st_mode = file.mode | S_IWUSR;
  status.st_uid = executableStatus.st_uid;
  status.st_gid = executableStatus.st_gid;
  status.st_nlink = 1;
  status.st_size = file.size;
  status.st_blksize = 4096;
  status.st_blocks = alignUp(file.size, 512) / 512;
  status.st_atim = status.st_mtim = status.st_ctim = time;
}

} // namespace jaot::embedded
