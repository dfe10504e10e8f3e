// Class loaders, and the creation of classes (JVMS §5.3).
#pragma once

#include "runtime/model/Loader.h"
#include "runtime/model/Upcalls.h"

namespace jaot {

/// JVMS §4.4.1.
constexpr size_t kMostDimensions = 255;

/// The Loader of a java.lang.ClassLoader, or the boot loader for null. Never a safepoint.
Loader* loaderOf(Object* classLoader);
/// The same for a ClassLoader that may be new to the VM. Throws OutOfMemoryError if there is no room for its metadata.
Result<Loader*> admitLoader(Object* classLoader);
/// Null for a ClassLoader that has no Loader yet.
Loader* existingLoaderOf(Object* classLoader);

/// A class or array class that the loader has defined or initiated, or null. Never a safepoint.
Class* findLoadedClass(Loader* loader, std::string_view name);
/// Loads a class or array class by its internal name. Gives null if the boot loader has none, and
/// lets another loader's ClassNotFoundException through.
Result<Class*> loadClassOrNull(Loader* loader, std::string_view name);
/// `loadClass` for a name that occurs in `user`, which a security manager may refuse.
Result<Class*> loadClassFor(Class* user, std::string_view name);
/// Loads the class of a field descriptor, primitive or void too.
Result<Class*> loadTypeFor(Class* user, std::string_view descriptor);
struct Definition {
  Loader* loader = nullptr;
  /// The internal name that the bytes must have; empty for any.
  std::string_view name;
  /// They are copied before anything can collect garbage.
  Bytes bytes;
  Object* protectionDomain = nullptr;
  // The rest is for Lookup.defineHiddenClass.
  bool isHidden = false;
  /// Whether the hidden class may be unloaded before its loader.
  bool isWeak = false;
  Class* nestHost = nullptr;
  Object* classData = nullptr;
  /// Honour the JDK's own annotations, whatever the loader.
  bool isPrivileged = false;
};

/// Only its mirror keeps a weak hidden class loaded. So before the next safepoint, the caller must put the mirror in a
/// local or make an OwnerHold.
Result<Class*> defineClass(const Definition& definition);

/// Of all that have ever been loaded, in a build too. Array classes do not count.
int64_t loadedClassCount();

/// False for a primitive type, and for what a build has prepared and no code can reach yet.
bool isVisibleToTools(Class* klass);

/// Visits every class, hidden and array classes too, in the order of their creation.
void forEachClass(FunctionRef<void(Class*)> visit);

} // namespace jaot
