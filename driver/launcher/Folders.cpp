// Listing embedded folders.

#include "driver/launcher/Interposing.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

using namespace jaot;
using namespace jaot::embedded;

namespace {

struct Listing {
  int descriptor;
  const EmbeddedFile* folder;
  /// The file given last. The folder's own files all follow it in the table.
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

int dirfd(DIR* handle) noexcept {
  Listing* listing = listingOf(handle);
  return listing ? listing->descriptor : REAL(dirfd)(handle);
}

void rewinddir(DIR* handle) noexcept {
  if (Listing* listing = listingOf(handle))
    listing->last = listing->folder;
  else
    REAL(rewinddir)(handle);
}

int closedir(DIR* handle) {
  Listing* listing = listingOf(handle);
  if (!listing) return REAL(closedir)(handle);
  int descriptor = listing->descriptor;
  delete listing;
  return close(descriptor);
}

} // extern "C"
