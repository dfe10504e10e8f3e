#include "driver/launcher/Libraries.h"

#include "driver/common/Elf.h"
#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/launcher/Interposing.h"
#include "driver/launcher/LinkedLibrary.h"
#include "driver/launcher/Unpacking.h"

#include <link.h>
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

/// The embedded path of a library that the dynamic linker knows by this path; the same path for any other.
const char* libraryPath(const char* loadedPath) {
  const LibraryCopy* copy = findCopy([&](const LibraryCopy& each) { return each.copyPath == loadedPath; });
  return copy ? copy->embeddedPath.c_str() : loadedPath;
}

/// Null for a handle of the dynamic linker's.
const LinkedLibrary* linkedAs(const void* handle) {
  return LinkedLibrary::find([&](const LinkedLibrary& each) { return &each == handle; });
}

const LinkedLibrary* linkedAt(const void* address) {
  return LinkedLibrary::find([&](const LinkedLibrary& each) {
    return address >= each.memory().data() && address < std::to_address(each.memory().end());
  });
}

/// It has the process id: a debugger opens libraries by their paths, and /proc/self would be the debugger.
std::string pathOfDescriptor(int descriptor) {
  char process[16] = {};
  if (readlink("/proc/self", process, sizeof process - 1) < 0) fatal("an executable needs /proc");
  return concat("/proc/", &process[0], "/fd/", descriptor);
}

const EmbeddedFile* findBeside(const EmbeddedFile& file, std::string_view name) {
  return find(concat("../", name).c_str(), &file).file;
}

Checked<void*> openByPath(const char* path, int flags) {
  if (void* handle = REAL(dlopen)(path, flags)) return handle;
  const char* reason = dlerror();
  return failure(reason ? reason : "it is not loaded");
}

/// The dynamic linker cannot search our folders, but it takes a library that it has already loaded by its soname.
Checked<> openDependencies(const EmbeddedFile& file, int descriptor) {
  Bytes library = TRY(mapFile(descriptor, textAt(file.path)));
  Words names = elfDependencies(library);
  unmapFile(library);
  for (const std::string& name : names)
    if (const EmbeddedFile* needed = findBeside(file, name); needed && linkedAs(TRY(openLibrary(*needed, RTLD_LAZY))))
      return failure("the dynamic linker could not load ", name);
  return {};
}

Checked<void*> openNewCopy(const EmbeddedFile& file, int descriptor, int flags) {
  TRY(openDependencies(file, descriptor));
  const LibraryCopy* copy = newestCopy =
      new LibraryCopy{&file, concat(textAt(file.path)), pathOfDescriptor(descriptor), newestCopy};
  Checked<void*> handle = openByPath(copy->copyPath.c_str(), flags);
  if (!handle.ok()) newestCopy = copy->older;
  return handle;
}

Checked<void*> openCopy(const EmbeddedFile& file, int flags) {
  if (const LibraryCopy* copy = findCopy([&](const LibraryCopy& each) { return each.file == &file; }))
    return openByPath(copy->copyPath.c_str(), flags);
  int descriptor = copyToMemory(file);
  if (descriptor < 0) return systemFailure("cannot make a copy of", textAt(file.path));
  Checked<void*> handle = openNewCopy(file, descriptor, flags);
  // On success it stays open. The dynamic linker identifies a library by its path, which has the descriptor's number.
  if (!handle.ok()) close(descriptor);
  return handle;
}

/// What `dlerror` gives next, in place of the dynamic linker's own.
constinit thread_local char* ownError = nullptr;

void* openForC(const EmbeddedFile& file, int flags) {
  Checked<void*> handle = openLibrary(file, flags);
  if (handle.ok()) return *handle;
  static thread_local std::string text;
  text = handle.error().message;
  ownError = text.data();
  return nullptr;
}

/// Looks up the real `dlerror` at start-up. Doing so at its first use would clear the error that the caller wants.
[[gnu::constructor]] void findRealDlerror() { dlerror(); }

} // namespace

Checked<void*> openLibrary(const EmbeddedFile& file, int flags) {
  // It is recursive, which a Mutex is not, because a library's constructor may open another library.
  static std::recursive_mutex mutex;
  std::lock_guard lock(mutex);
  if (void* linked = LinkedLibrary::find([&](const LinkedLibrary& each) { return &each.file() == &file; }))
    return linked;
  Checked<void*> handle = openCopy(file, flags);
  if (handle.ok() || flags & RTLD_NOLOAD || !textAt(file.path).starts_with(kEmbeddedJdk)) return handle;
  return TRY(LinkedLibrary::link(file, [&](const char* name) {
    const EmbeddedFile* needed = findBeside(file, name);
    return needed ? openLibrary(*needed, RTLD_LAZY) : openByPath(name, RTLD_LAZY);
  }));
}

int copyToMemory(const EmbeddedFile& file) {
  int descriptor = memfd_create("jaot-embedded", MFD_CLOEXEC);
  if (descriptor < 0 || writeContents(file, descriptor)) return descriptor;
  close(descriptor);
  return -1;
}

bool isCodeOfJdk(const void* address) {
  dl_find_object found;
  if (_dl_find_object(const_cast<void*>(address), &found) != 0) return linkedAt(address);
  return std::string_view(libraryPath(found.dlfo_link_map->l_name)).starts_with(kEmbeddedJdk);
}

} // namespace jaot::embedded

using namespace jaot;
using namespace jaot::embedded;

extern "C" {

// The real dlopen and dlsym choose where to search by their return address, so they are reached by tail calls.

void* dlopen(const char* path, int flags) noexcept {
  ownError = nullptr;
  if (const EmbeddedFile* file = find(path).file) return openForC(*file, flags);
  [[clang::musttail]] return REAL(dlopen)(path, flags);
}

void* dlsym(void* handle, const char* name) noexcept {
  if (const LinkedLibrary* library = linkedAs(handle)) return library->lookUp(name);
  // REAL itself calls dlsym.
  static constinit std::atomic<void*> real = nullptr;
  if (!real) real = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
  [[clang::musttail]] return reinterpret_cast<decltype(&dlsym)>(real.load())(handle, name);
}

int dlclose(void* handle) noexcept { return linkedAs(handle) ? 0 : REAL(dlclose)(handle); }

char* dlerror() noexcept { return ownError ? std::exchange(ownError, nullptr) : REAL(dlerror)(); }

// libawt looks for its companions beside itself.
int dladdr(const void* address, Dl_info* info) noexcept {
  if (const LinkedLibrary* library = linkedAt(address)) {
    *info = {.dli_fname = library->path(), .dli_fbase = const_cast<uint8_t*>(library->memory().data())};
    return 1;
  }
  int found = REAL(dladdr)(address, info);
  if (found && info->dli_fname) info->dli_fname = libraryPath(info->dli_fname);
  return found;
}

} // extern "C"
