// A program's classes, loaded by a build without running its loader or any of its code.
#pragma once

#include "runtime/model/Class.h"

#include <functional>
#include <set>

namespace jaot {

/// The jar whose Class-Path leads to another: its index in the class path, and the URL as it is written there.
struct Referrer {
  size_t index;
  std::string url;
};

/// One jar or folder of the class path or the module path.
struct PreparedSource {
  /// Where the executable's class loader will find it.
  std::string path;
  /// Empty on the class path.
  std::string module;
  std::optional<Referrer> referrer;
  /// What its manifest says of a package.
  std::function<std::optional<std::string>(std::string_view package, std::string_view name)> attribute;
  std::function<bool(std::string_view package)> seals;
  /// Internal names, which no other source of its kind has.
  std::vector<std::string> classes;
  std::function<Checked<std::vector<uint8_t>>(std::string_view name)> read;
};

/// The packages that a security manager may keep the program from. The usual ones are the JDK's `package.access`.
enum class GuardedPackages : uint8_t { None, Usual, Any };

struct PreparedClasses {
  std::vector<Class*> linked;
  /// With the message of each one's error.
  std::vector<std::pair<Class*, std::string>> unverifiable;
};

/// Loads and verifies the classes for the application loader. A class that is itself at fault is left out, so that the
/// executable meets its error where `java` would; any other error is thrown. The `leading` classes are loaded
/// first, so that their metadata lies together.
Result<PreparedClasses> prepareClasses(std::span<const PreparedSource> classPath, GuardedPackages guarded,
                                       const std::set<std::string>& leading);
/// Afterwards, the same for classes that the program's own loaders may define: see Adoption.h. Only the source's
/// classes count.
Result<PreparedClasses> prepareForAdoption(const PreparedSource& source);
/// For a run with another class path, before the application loader is used: drops what was prepared for the build's.
Result<> forgetPreparedClassPath();

/// A prepared class gets its protection domain and signers when they are first wanted, by having its loader
/// really define it. Does nothing for any other class.
Result<> ensureDefined(Class* klass);

} // namespace jaot
