#include "driver/launcher/Embedded.h"

#include "driver/common/Elf.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"

#include <algorithm>
#include <atomic>
#include <climits>
#include <dlfcn.h>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot::embedded {
namespace {

constinit Bytes executable;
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

struct LibraryCopy {
  const EmbeddedFile* file;
  std::string embeddedPath, copyPath;
  const LibraryCopy* older;
};

constinit std::atomic<const LibraryCopy*> newestCopy = nullptr;

const LibraryCopy* findCopy(FunctionRef<bool(const LibraryCopy&)> matches) {
  const LibraryCopy* copy = newestCopy;
  while (copy && !matches(*copy)) copy = copy->older;
  return copy;
}

void* openEmbeddedLibrary(const EmbeddedFile& file, int flags) {
  const LibraryCopy* copy = findCopy([&](const LibraryCopy& each) { return each.file == &file; });
  if (!copy) {
    // The dynamic linker cannot search our folders, but it takes a library that is already loaded by its soname.
    for (const std::string& name : elfDependencies(bytesAt(file.contents)))
      if (const EmbeddedFile* needed = find(concat("../", name).c_str(), &file).file)
        if (!openEmbeddedLibrary(*needed, RTLD_LAZY)) return nullptr;
    // The descriptor stays open: the linker knows a library by its path, and would mistake another with this number.
    copy = newestCopy =
        new LibraryCopy{&file, concat(textAt(file.path)), concat("/proc/self/fd/", copyToMemory(file)), newestCopy};
  }
  return dlopen(copy->copyPath.c_str(), flags);
}

} // namespace

Checked<const PackageIndex*> map(int descriptor) {
  executable = TRY(mapFile(descriptor, kExecutablePath));
  const auto* index = reinterpret_cast<const PackageIndex*>(executable.last(sizeof(PackageIndex)).data());
  if (executable.size() % alignof(PackageIndex) != 0 || index->magic != PackageIndex::kMagic)
    return failure("this executable holds no program: it was cut short or stripped, or not made by 'jaot build'");
  table = {reinterpret_cast<const EmbeddedFile*>(bytesAt(index->files).data()),
           index->files.size / sizeof(EmbeddedFile)};
  return index;
}

Bytes bytesAt(Extent extent) { return executable.subspan(extent.offset, extent.size); }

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
  constexpr timespec kTime = {.tv_sec = 1'000'000'000};
  constexpr dev_t kDevice = 0x6a61'6f74;
  status = {};
  status.st_dev = kDevice;
  status.st_ino = &file - table.data() + 1;
  status.st_mode = file.mode;
  status.st_nlink = 1;
  status.st_size = file.contents.size;
  status.st_blksize = 4096;
  status.st_blocks = alignUp(file.contents.size, 512) / 512;
  status.st_atim = status.st_mtim = status.st_ctim = kTime;
}

int copyToMemory(const EmbeddedFile& file) {
  int descriptor = memfd_create("jaot-embedded", MFD_CLOEXEC);
  if (descriptor < 0 || writeReleasing(descriptor, bytesAt(file.contents))) return descriptor;
  close(descriptor);
  return -1;
}

void* openLibrary(const EmbeddedFile& file, int flags) {
  // A library's constructor may open another.
  static std::recursive_mutex mutex;
  std::lock_guard lock(mutex);
  return openEmbeddedLibrary(file, flags);
}

const char* libraryPath(const char* loadedPath) {
  const LibraryCopy* copy = findCopy([&](const LibraryCopy& each) { return each.copyPath == loadedPath; });
  return copy ? copy->embeddedPath.c_str() : loadedPath;
}

} // namespace jaot::embedded
