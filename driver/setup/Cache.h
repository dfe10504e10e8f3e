// $XDG_CACHE_HOME/jaot. What it holds gets run, so it is used only if no other user can write it.
#pragma once

#include "frontend/support/Support.h"

namespace jaot {

/// Empty if the environment names no place for it.
std::string cacheRoot();
/// A folder of the cache, made if need be; empty if it cannot be trusted or made.
std::string cacheFolder(std::string_view name);

/// Changes when a file of the JDK is updated, but not when it is copied, as into a container's image.
Checked<std::string> versionOfFile(const std::string& path);

/// Images of one kind, of which the cache keeps those that were used last. Each is given as an open descriptor.
class ImageCache {
public:
  ImageCache(std::string_view kind, size_t keptCount) : folder_(cacheFolder(kind)), keptCount_(keptCount) {}

  /// The image for `key`, which has everything in it that the image depends on.
  std::optional<int> find(std::string_view key) const;
  /// Whether a new image is likely to be kept.
  bool hasRoom() const;
  /// Finds the image, or else makes it and tries to keep it.
  Checked<int> obtain(std::string_view key, FunctionRef<Checked<int>()> makeImage) const;

private:
  std::string pathOf(std::string_view key) const;
  void store(std::string_view key, int image) const;
  void prune() const;

  std::string folder_;
  size_t keptCount_;
};

} // namespace jaot
