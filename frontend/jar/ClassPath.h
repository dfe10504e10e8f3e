// One element of a class path: a jar or a folder of classes. Every error message names the file.
#pragma once

#include "frontend/jar/Manifest.h"
#include "frontend/jar/Zip.h"

#include <map>
#include <memory>
#include <set>

namespace jaot {

/// No entry may unpack to more than this. An estimate, against zip bombs.
constexpr uint64_t kMaxEntryBytes = uint64_t{256} << 20;

class ClassPathEntry {
public:
  /// Fails for a jar that a class loader passes over. A multi-release jar shows the entries that Java `release` sees,
  /// under their plain names.
  static Checked<ClassPathEntry> open(const std::string& path, unsigned release);
  /// The same for a jar whose `contents` will outlast the result. The path is only for messages.
  static Checked<ClassPathEntry> openJar(const std::string& path, Bytes contents, unsigned release);
  /// A jar that lies within this one, or in this folder.
  Checked<ClassPathEntry> openNested(std::string_view name, unsigned release) const;

  const std::string& path() const { return path_; }
  bool isJar() const { return zip_ != nullptr; }
  /// Whether the jar has a signature file.
  bool isSigned() const { return isSigned_; }
  /// Nothing for a folder, or for a jar without one that can be parsed.
  const std::optional<Manifest>& manifest() const { return manifest_; }
  /// A class loader serves the resources of a jar with a malformed manifest, but no class that is in a package.
  bool hasMalformedManifest() const { return manifestError_.has_value(); }
  /// `java -jar` asks more of a jar than a class loader does.
  Checked<> checkLaunchable() const;

  /// Makes a folder seem to hold only these files.
  void showOnly(std::span<const std::string> files) { shownFiles_.emplace(files.begin(), files.end()); }

  /// The sorted internal names ("a/b/C") of the classes, apart from module-info and whatever is under META-INF.
  Checked<std::vector<std::string>> classNames() const;
  /// The sorted paths of all that a jar holds, or that a folder has been made to show.
  std::vector<std::string> entryNames() const;
  /// Names are paths such as "a/b/C.class".
  bool contains(std::string_view name) const;
  /// Unpacked; 0 for what is not there.
  uint64_t sizeOf(std::string_view name) const;
  Checked<std::vector<uint8_t>> read(std::string_view name) const;

private:
  Checked<> readManifest(const Zip::Entry& entry, unsigned release);
  void selectVersions(unsigned release);
  Checked<std::vector<uint8_t>> unpack(const Zip::Entry& entry, Zip::Excess excess) const;

  std::string path_;
  std::shared_ptr<void> mapping_;
  std::shared_ptr<const Zip> zip_;
  std::map<std::string_view, const Zip::Entry*> entries_;
  std::optional<std::set<std::string, std::less<>>> shownFiles_;
  std::optional<Manifest> manifest_;
  std::optional<Error> manifestError_;
  bool isSigned_ = false;
};

} // namespace jaot
