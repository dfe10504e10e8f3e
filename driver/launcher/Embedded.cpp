#include "driver/launcher/Embedded.h"

#include "driver/common/Messages.h"
#include "runtime/memory/Layout.h"

#include <algorithm>
#include <climits>
#include <elf.h>
#include <fcntl.h>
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

} // namespace

Checked<const PackageIndex*> openPackage() {
  descriptor = open(kExecutablePath, O_RDONLY | O_CLOEXEC);
  // A process that starts without a standard stream must not find the executable in its place.
  if (int low = descriptor; low >= 0 && low <= STDERR_FILENO) {
    descriptor = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(low);
  }
  if (descriptor < 0 || fstat(descriptor, &executableStatus) != 0) return systemFailure("cannot read", kExecutablePath);
  for (const Elf64_Phdr& segment : std::span(reinterpret_cast<Elf64_Phdr*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM))) {
    if (segment.p_type != PT_LOAD) continue;
    if (segment.p_vaddr == kCodeBase) host.mappedCodeBytes = segment.p_memsz;
    package = {reinterpret_cast<const uint8_t*>(segment.p_vaddr), segment.p_filesz};
    packagePosition = static_cast<off_t>(segment.p_offset);
  }
  const auto* index = reinterpret_cast<const PackageIndex*>(std::to_address(package.end())) - 1;
  if (!host.mappedCodeBytes || executableStatus.st_size < positionOf({package.size()}) ||
      index->magic != PackageIndex::kMagic)
    return failure("this executable holds no program: it was cut short, or not made by 'jaot build'");
  table = {reinterpret_cast<const EmbeddedFile*>(bytesAt(index->files).data()),
           index->files.size / sizeof(EmbeddedFile)};
  return index;
}

int executable() { return descriptor; }

off_t positionOf(Extent extent) { return packagePosition + static_cast<off_t>(extent.offset); }

Bytes bytesAt(Extent extent) { return package.subspan(extent.offset, extent.size); }

std::span<const EmbeddedFile> files() { return table; }

Lookup find(const char* path, const EmbeddedFile* folder) {
  if (table.empty() || !path || (path[0] != '/' && !folder)) return {};
  NormalPath normal;
  if (path[0] != '/') normal.append(textAt(folder->path));
  if (!normal.append(path)) return {};
  std::string_view name = normal.text();
  auto file = std::ranges::lower_bound(table, name, {}, [](const EmbeddedFile& each) { return textAt(each.path); });
  if (file != table.end() && textAt(file->path) == name) return {true, &*file};
  return {name.starts_with(kEmbeddedRoot) && name[kEmbeddedRoot.size()] == '/'};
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
