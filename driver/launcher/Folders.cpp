// Listing embedded folders.

#include "driver/launcher/Interposing.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

using namespace jaot;
using namespace jaot::embedded;

namespace {

struct Listing {
  int descriptor;
  const EmbeddedFile* folder;
  /// The entry that `readdir` gave last. The folder's own files all follow it in the table.
  const EmbeddedFile* last;
  dirent entry;

  dirent* next() {
    std::string_view prefix = textAt(folder->path);
    while (last != &files().back() && textAt(last[1].path).starts_with(prefix)) {
      std::string_view rest = textAt((++last)->path).substr(prefix.size());
      if (rest.rfind('/') != 0) continue;
      struct stat status;
      describe(*last, status);
      entry = {.d_ino = status.st_ino, .d_reclen = sizeof entry, .d_type = static_cast<uint8_t>(IFTODT(last->mode))};
      rest.copy(entry.d_name, sizeof entry.d_name - 1, 1);
      return &entry;
    }
    return nullptr;
  }
};

// A DIR* of ours is a Listing's address with its lowest bit set, which no real one has.

DIR* handleOf(Listing* listing) { return reinterpret_cast<DIR*>(reinterpret_cast<uintptr_t>(listing) | 1); }

Listing* listingOf(DIR* handle) {
  auto bits = reinterpret_cast<uintptr_t>(handle);
  return bits & 1 ? reinterpret_cast<Listing*>(bits - 1) : nullptr;
}

} // namespace

extern "C" {

DIR* fdopendir(int descriptor) {
  const EmbeddedFile* folder = fileOf(descriptor);
  if (!folder) return REAL(fdopendir)(descriptor);
  if (S_ISDIR(folder->mode)) return handleOf(new Listing{descriptor, folder, folder});
  errno = ENOTDIR;
  return nullptr;
}

DIR* opendir(const char* path) {
  if (!find(path).isEmbedded) return REAL(opendir)(path);
  int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  return descriptor < 0 ? nullptr : fdopendir(descriptor);
}

dirent* readdir(DIR* handle) {
  Listing* listing = listingOf(handle);
  return listing ? listing->next() : REAL(readdir)(handle);
}
ALSO_NAMED(readdir64, readdir);

// These are wrapped too, since the C library's would take our handle for a real DIR.
int readdir_r(DIR* handle, dirent* entry, dirent** result) {
  errno = 0;
  const dirent* next = readdir(handle);
  if (next) std::memcpy(entry, next, offsetof(dirent, d_name) + std::strlen(next->d_name) + 1);
  *result = next ? entry : nullptr;
  return next ? 0 : errno;
}
ALSO_NAMED(readdir64_r, readdir_r);

int dirfd(DIR* handle) noexcept {
  Listing* listing = listingOf(handle);
  return listing ? listing->descriptor : REAL(dirfd)(handle);
}

long telldir(DIR* handle) noexcept {
  Listing* listing = listingOf(handle);
  return listing ? listing->last - listing->folder : REAL(telldir)(handle);
}

void seekdir(DIR* handle, long position) noexcept {
  if (Listing* listing = listingOf(handle))
    listing->last = listing->folder + position;
  else
    REAL(seekdir)(handle, position);
}

void rewinddir(DIR* handle) noexcept {
  if (Listing* listing = listingOf(handle))
    listing->last = listing->folder;
  else
    REAL(rewinddir)(handle);
}

int scandir(const char* path, dirent*** list, int (*isWanted)(const dirent*),
            int (*compare)(const dirent**, const dirent**)) {
  if (!find(path).isEmbedded) return REAL(scandir)(path, list, isWanted, compare);
  DIR* handle = opendir(path);
  if (!handle) return -1;
  std::vector<dirent*> entries;
  while (const dirent* entry = readdir(handle))
    if (!isWanted || isWanted(entry)) entries.push_back(new (std::malloc(sizeof(dirent))) dirent(*entry));
  closedir(handle);
  if (compare) std::ranges::sort(entries, [&](const dirent* a, const dirent* b) { return compare(&a, &b) < 0; });
  *list = static_cast<dirent**>(std::calloc(entries.size(), sizeof(dirent*)));
  std::ranges::copy(entries, *list);
  return static_cast<int>(entries.size());
}
ALSO_NAMED(scandir64, scandir);

int closedir(DIR* handle) {
  Listing* listing = listingOf(handle);
  if (!listing) return REAL(closedir)(handle);
  int descriptor = listing->descriptor;
  delete listing;
  return close(descriptor);
}

} // extern "C"
