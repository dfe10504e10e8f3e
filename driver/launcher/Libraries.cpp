#include "driver/launcher/Libraries.h"

#include "driver/common/Elf.h"
#include "driver/common/Files.h"
#include "driver/launcher/Unpacking.h"

#include <atomic>
#include <dlfcn.h>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

namespace jaot::embedded {
namespace {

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

/// A debugger opens libraries by their paths, and would take /proc/self for its own.
std::string pathOfDescriptor(int descriptor) {
  char process[16] = {};
  if (readlink("/proc/self", process, sizeof process - 1) < 0) fatal("an executable needs /proc");
  return concat("/proc/", &process[0], "/fd/", descriptor);
}

Words dependenciesOf(int descriptor) {
  Bytes library = mapFile(descriptor, {}).take();
  Words names = elfDependencies(library);
  unmapFile(library);
  return names;
}

void* openEmbeddedLibrary(const EmbeddedFile& file, int flags) {
  const LibraryCopy* copy = findCopy([&](const LibraryCopy& each) { return each.file == &file; });
  if (!copy) {
    // The descriptor stays open: the linker knows a library by its path, and would mistake another with this number.
    int descriptor = copyToMemory(file);
    // The dynamic linker cannot search our folders, but it takes a library that is already loaded by its soname.
    for (const std::string& name : dependenciesOf(descriptor))
      if (const EmbeddedFile* needed = find(concat("../", name).c_str(), &file).file)
        if (!openEmbeddedLibrary(*needed, RTLD_LAZY)) return nullptr;
    copy = newestCopy = new LibraryCopy{&file, concat(textAt(file.path)), pathOfDescriptor(descriptor), newestCopy};
  }
  return dlopen(copy->copyPath.c_str(), flags);
}

} // namespace

int copyToMemory(const EmbeddedFile& file) {
  int descriptor = memfd_create("jaot-embedded", MFD_CLOEXEC);
  if (descriptor < 0 || writeContents(file, descriptor)) return descriptor;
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
