// Unloading the classes of a loader that is no longer reachable (JLS §12.7).
//
// A loader's metadata lies in its arena. A full collection traces the Roots in that arena only once it has reached the
// loader: through its ClassLoader, an instance of one of its classes, or a frame of one of its methods. Metadata points
// into another arena only after `keepAlive`, or in a place that is cleared when the other loader dies.
#pragma once

#include "runtime/classes/Loading.h"

namespace jaot::unloading {

/// Makes `user` keep `used` from being unloaded. Never a safepoint.
void keepAlive(Loader* user, Loader* used);

/// The collectable loader whose arena holds this metadata, or null.
inline Loader* ownerOf(const void* metadata) { return static_cast<Loader*>(Arena::ownerOf(metadata)); }

/// While one exists nothing is unloaded, so its maker may hold pointers to any metadata across safepoints.
struct Pause {
  Pause();
  ~Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
};

/// Collects garbage if collectable loaders have grown much since the last time, which the heap's own limits do not see.
void collectIfGrown(size_t classFileBytes);

/// Array classes do not count.
int64_t unloadedCount();

/// Whether a full collection now could unload anything.
bool isPossible();

/// The loaders that one full collection has reached.
class Reachability {
public:
  /// Reaches the loaders of running methods.
  Reachability();

  /// Whether this Root is left for `nextRoot` to give, if its loader is ever reached.
  bool defer(Ref* root);
  /// Notes a live object, on any of the collector's threads.
  void reach(Object* object) {
    const Class* klass = object->klass;
    if (klass->loader->isCollectable || klass->display[1] == classLoaderClass_) reachFrom(object);
  }
  /// A Root that is still to be traced, or null.
  Ref* nextRoot();

  /// Once tracing has ended: whether this metadata is about to be freed.
  bool isDead(const void* metadata) const;
  /// Frees the loaders that were not reached.
  void unloadTheRest();

private:
  struct Deferred {
    Ref* root;
    /// One more than the index of the same loader's next Root, or 0.
    uint32_t next;
  };

  void reachFrom(Object* object);
  void reach(Loader* loader);

  const Class* classLoaderClass_;
  std::vector<Deferred> deferred_;
  std::vector<Loader*> reached_;
};

} // namespace jaot::unloading
