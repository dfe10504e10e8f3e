// C's streams, which open and read files without calling the other wrappers. An embedded file's stream reads a copy.

#include "driver/launcher/Interposing.h"

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

using namespace jaot;
using namespace jaot::embedded;

namespace {

/// Gives `openByPath` the path of a copy, so that the C library still reads the mode.
FILE* openCopy(const char* path, const char* mode, FunctionRef<FILE*(const char*)> openByPath) {
  if (!find(path).isEmbedded) return openByPath(path);
  bool onlyReads = mode[0] == 'r' && !std::strchr(mode, '+');
  int copy = open(path, (onlyReads ? O_RDONLY : O_RDWR) | O_CLOEXEC);
  if (copy < 0) return nullptr;
  FILE* stream = openByPath(concat("/proc/self/fd/", copy).c_str());
  close(copy);
  return stream;
}

} // namespace

extern "C" {

FILE* fopen(const char* path, const char* mode) {
  return openCopy(path, mode, [&](const char* real) { return REAL(fopen)(real, mode); });
}
ALSO_NAMED(fopen64, fopen);

FILE* freopen(const char* path, const char* mode, FILE* stream) {
  return openCopy(path, mode, [&](const char* real) { return REAL(freopen)(real, mode, stream); });
}
ALSO_NAMED(freopen64, freopen);

FILE* fdopen(int descriptor, const char* mode) noexcept {
  if (const EmbeddedFile* file = fileOf(descriptor); file && S_ISDIR(file->mode)) return failWith(EISDIR), nullptr;
  return replaceWithCopy(descriptor) ? REAL(fdopen)(descriptor, mode) : nullptr;
}

} // extern "C"
