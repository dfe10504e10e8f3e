// One element of a class path: a jar or a folder of classes. Every error message names the file.
#pragma once

#include "frontend/jar/Manifest.h"

#include <map>
#include <memory>

struct zip;

namespace jaot {

/// No entry may unpack to more than this.
constexpr uint64_t kMaxEntryBytes = uint64_t{256} << 20;

class ClassPathEntry {
public:
  /// A multi-release jar shows the entries that Java `release` sees, under their plain names.
  static Checked<ClassPathEntry> open(const std::string& path, unsigned release);

  const std::string& path() const { return path_; }
  bool isJar() const { return archive_ != nullptr; }
  /// Whether the jar has a signature file.
  bool isSigned() const { return isSigned_; }
  /// Nothing for a folder, or for a jar without one.
  const std::optional<Manifest>& manifest() const { return manifest_; }

  /// The sorted internal names ("a/b/C") of the classes, apart from module-info and whatever is under META-INF.
  Checked<std::vector<std::string>> classNames() const;
  /// The sorted paths of all that a jar holds; none for a folder.
  std::vector<std::string> entryNames() const;
  /// Names are paths such as "a/b/C.class".
  bool contains(std::string_view name) const;
  Checked<std::vector<uint8_t>> read(std::string_view name) const;

private:
  Checked<> openJar(unsigned release);
  void selectVersions(unsigned release);

  std::string path_;
  std::shared_ptr<zip> archive_;
  std::map<std::string, uint64_t, std::less<>> entries_;
  std::optional<Manifest> manifest_;
  bool isSigned_ = false;
};

} // namespace jaot
