// Unloading the classes that are no longer reachable (JLS §12.7), and the code that names them.
//
// An owner's metadata lies in its arena. A collection of the old space traces the Roots there only once it has reached
// the owner: through its object, an instance or the mirror of one of its classes, or a frame of one of its methods.
// Metadata points into another arena only after `keepAlive`, or in a place that is cleared when the other owner dies.
#pragma once

#include "runtime/linking/Loading.h"

namespace jaot::unloading {

/// For an owner that has just been made. Unless it has an object, the caller holds it before the next safepoint.
MetadataOwner* makeCollectable(MetadataOwner* owner);

/// Makes `user` keep `used` from being unloaded. Never a safepoint.
void keepAlive(MetadataOwner* user, MetadataOwner* used);

/// A new owner for a method's code that names this metadata. The code keeps none of that alive, except while it runs.
/// It is freed with the first of that, or once it is out of use and no frame runs it. Never a safepoint.
MetadataOwner* ownerForCode(const Method* method, std::span<const void* const> named);

/// While one exists nothing is unloaded, so its maker may hold pointers to any metadata across safepoints.
struct Pause {
  /// Lets a thread that is waiting to unload go first, and so may be a safepoint.
  Pause();
  struct AtOnce {};
  explicit Pause(AtOnce);
  ~Pause();
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;
};

/// Collects garbage if collectable owners have grown much since the last time, which the heap's own limits do not see.
void collectIfGrown();
/// Unloads all that it can, which means waiting a while for other threads' Pauses to end.
void collect(bool clearsSoftReferences);

/// For the JIT: called with the world stopped, to drop its pointers to what is about to be freed.
inline constinit void (*beforeFreeing)(DeathTest isDead) = nullptr;

/// Array classes do not count.
int64_t unloadedCount();

} // namespace jaot::unloading
