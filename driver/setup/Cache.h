// $XDG_CACHE_HOME/jaot. It holds code that will be run, so it is used only if no other user can write it.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// jaot's folder in one of XDG's. These two are empty if the environment names no place for it.
std::string folderOfUser(const char* variable, std::string_view inHome);
std::string cacheRoot();
/// A folder of the cache, made if need be; empty if it cannot be trusted or made.
std::string cacheFolder(std::string_view name);
/// Keeps the files with this extension that were used last, and removes any other that has been left there.
void pruneCacheFolder(const std::string& folder, std::string_view extension, size_t keptCount);

/// Changes when a file of the JDK is updated, but not when it is copied with its times, as into a container.
Checked<std::string> versionOfFile(const std::string& path);

/// An open file, which holds the image from a page-aligned offset to its end.
struct ImageFile {
  int descriptor = -1;
  uint64_t offset = 0;
};

/// Images of one kind. The cache keeps those that were used most recently.
class ImageCache {
public:
  ImageCache(std::string_view kind, size_t keptCount) : folder_(cacheFolder(kind)), keptCount_(keptCount) {}

  /// The image for `key`, which must name everything that the image depends on. A damaged image is not found.
  std::optional<ImageFile> find(std::string_view key) const;
  /// Whether a new image is likely to be kept.
  bool hasRoom() const;
  /// Finds the image, or else makes it and tries to keep it. `makeImage` gives a file that holds only the image.
  Checked<ImageFile> obtain(std::string_view key, FunctionRef<Checked<int>()> makeImage) const;

private:
  std::string pathOf(std::string_view key) const;
  void store(std::string_view key, int image) const;

  std::string folder_;
  size_t keptCount_;
};

} // namespace jaot
