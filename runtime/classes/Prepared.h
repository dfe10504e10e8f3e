// A program's classes, loaded by a build without running its loader or any of its code.
#pragma once

#include "runtime/classes/Class.h"

#include <functional>

namespace jaot {

/// One jar or folder of the class path.
struct PreparedSource {
  /// Where the executable's class loader will find it.
  std::string path;
  /// An attribute of its manifest: of the named section, or of the main one if that is empty.
  std::function<std::optional<std::string>(std::string_view section, std::string_view name)> attribute;
  /// Internal names with their bytes.
  std::vector<std::pair<std::string, Bytes>> classes;
};

/// Loads and verifies the classes for the application loader; an earlier source hides a later one. A class that
/// cannot be loaded is left out, so that the executable meets its error where `java` would.
Result<std::vector<Class*>> prepareClasses(std::span<const PreparedSource> classPath);

/// Links those call sites of a method that need only the JDK's own bootstraps and no application code.
void prelinkCallSites(Method* method);

/// A prepared class gets its protection domain and signers when they are first wanted, by having its loader
/// really define it. Does nothing for any other class.
Result<> publishClass(Class* klass);

} // namespace jaot
