// $XDG_CACHE_HOME/jaot. What it holds gets run, so it is used only if no other user can write it.
#pragma once

#include "runtime/vm/Vm.h"

namespace jaot {

/// A folder of the cache, made if need be; empty if it cannot be trusted or made.
std::string cacheFolder(std::string_view name);

/// Saved VMs of one kind, of which the cache keeps the few that were used last.
class ImageCache {
public:
  explicit ImageCache(std::string_view kind) : folder_(cacheFolder(kind)) {}

  /// The image for `key`, which has everything in it that the image depends on.
  std::optional<SnapshotFile> find(std::string_view key) const;
  /// Whether a new image is likely to be kept.
  bool hasRoom() const;
  /// Makes the image and tries to keep it, unless another process has done so meanwhile.
  Checked<SnapshotFile> make(std::string_view key, FunctionRef<Checked<SnapshotFile>()> makeImage) const;

private:
  std::string pathOf(std::string_view key) const;
  void store(std::string_view key, SnapshotFile image) const;
  void prune() const;

  std::string folder_;
};

} // namespace jaot
