// What this executable carries. Once it is mapped, nothing here allocates or locks, so that the C library's
// wrappers can use it from any thread, a signal handler or a vforked child.
#pragma once

#include "driver/common/Package.h"
#include "driver/common/Text.h"

#include <sys/stat.h>

namespace jaot::embedded {

constexpr const char* kExecutablePath = "/proc/self/exe";

/// Maps the executable, which is open as `descriptor`. Until then it holds no files.
Checked<const PackageIndex*> map(int descriptor);

Bytes bytesAt(Extent extent);
inline std::string_view textAt(Extent extent) { return textOf(bytesAt(extent)); }

std::span<const EmbeddedFile> files();

struct Lookup {
  /// Whether the path is ours to answer for. If it is and there is no file, there is none anywhere.
  bool isEmbedded = false;
  const EmbeddedFile* file = nullptr;
};

/// Looks up an absolute path, or one relative to `folder`.
Lookup find(const char* path, const EmbeddedFile* folder = nullptr);

void describe(const EmbeddedFile& file, struct stat& status);

/// A new in-memory file with the same contents, for what only the kernel can do with a file. -1 on failure.
int copyToMemory(const EmbeddedFile& file);

/// `dlopen` for an embedded library.
void* openLibrary(const EmbeddedFile& file, int flags);
/// The embedded path of a library that the dynamic linker knows by this path; the same path for any other.
const char* libraryPath(const char* loadedPath);

} // namespace jaot::embedded
