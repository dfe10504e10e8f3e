// The choices in loading and linking that differ between a run and a build.
#pragma once

#include <cstdint>

namespace jaot {

/// Which classes may run a static initialiser. For any other, that is an InternalError.
enum class Initializers : uint8_t { Any, OfBootLoader, OfBootLoaderButInterfaces };

struct LinkingPolicy {
  /// Whether the code of class loaders and security managers may run. If not, the VM finds classes as the library's
  /// loaders would (see Prepared.h), and remembers no failure, because the real loader may yet succeed.
  bool asksLoaders = true;
  /// Whether new loaders and weak hidden classes can be unloaded.
  bool allowsUnloading = true;
  /// Whether new classes count against -XX:MaxMetaspaceSize.
  bool chargesMetaspace = true;
  /// Whether class files are stored as SavedClassFile.h describes, with their hashes.
  bool savesClassFiles = false;
  /// Whether a class that a compiler looks at is initialised if that runs no code. This spares compiled code the
  /// checks.
  bool initializesEagerly = false;
  Initializers initializers = Initializers::Any;
};

extern constinit LinkingPolicy linkingPolicy;

} // namespace jaot
