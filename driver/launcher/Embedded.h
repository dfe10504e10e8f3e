// What this executable carries. Once it is mapped, nothing here allocates or locks, so that the C library's
// wrappers can use it from any thread, a signal handler or a vforked child.
#pragma once

#include "driver/common/Package.h"
#include "frontend/support/Text.h"

#include <sys/stat.h>

namespace jaot::embedded {

constexpr const char* kExecutablePath = "/proc/self/exe";

/// Finds the package in this executable. Until then it holds no files.
Checked<const PackageIndex*> openPackage();
/// The executable's descriptor, which stays open.
int executable();

/// Empty for a set-uid executable, whose folder is chosen by whoever makes a hard link to it.
std::string_view ownFolder();

/// Where some bytes lie in the executable's file, or in the base.
struct FilePlace {
  int descriptor;
  off_t position;
};
FilePlace placeOf(Extent extent);
Bytes bytesAt(Extent extent);
inline std::string_view textAt(Extent extent) { return textOf(bytesAt(extent)); }

std::span<const EmbeddedFile> files();

struct Lookup {
  /// Whether the path lies among the embedded ones. If it does, the real file system is not asked, even if `file` is
  /// null.
  bool isEmbedded = false;
  const EmbeddedFile* file = nullptr;
};

/// Writes an absolute path without ".", ".." or repeated slashes, in up to PATH_MAX bytes.
void normalize(const char* path, char* result);

/// Also shows the files of an embedded folder in a real one, where they hide any of the same name. Neither path ends in
/// a slash. An earlier call wins, and all must come before any other thread starts.
void showInRealFolder(std::string embeddedFolder, std::string realFolder);
/// Where the program is told that an embedded file lies.
std::string pathOnTarget(std::string_view embeddedPath);

/// Looks up an absolute path, or one relative to `folder`.
Lookup find(const char* path, const EmbeddedFile* folder = nullptr);

void describe(const EmbeddedFile& file, struct stat& status);

} // namespace jaot::embedded
