// A jar's META-INF/MANIFEST.MF.
#pragma once

#include "frontend/support/Support.h"

#include <map>
#include <vector>

namespace jaot {

/// Letter case means nothing in a manifest's names, and in some of its values.
bool equalIgnoringCase(std::string_view a, std::string_view b);
bool containsIgnoringCase(std::string_view text, std::string_view part);

/// A local file that Class-Path names, whether or not it exists.
struct ClassPathReference {
  /// As it was written, and decoded.
  std::string url, path;

  bool isAbsolute() const { return path.starts_with('/'); }
  /// A folder's path ends in a slash.
  std::string resolveFrom(std::string_view jarPath) const;
};

class Manifest {
public:
  /// Joins wrapped lines and takes any line ending. Like `java`, it ignores a last line that has no ending.
  static Checked<Manifest> parse(std::string_view text);
  /// The same, but stops after the main section.
  static Checked<Manifest> parseMain(std::string_view text);

  /// An attribute of the main section, such as Main-Class, whatever its letter case. The last one wins.
  std::optional<std::string> value(std::string_view name) const;
  /// Whether any of those is this text.
  bool hasValue(std::string_view text) const;
  /// An attribute of a package ("a/b"): from its own section, or else from the main one.
  std::optional<std::string> packageValue(std::string_view package, std::string_view name) const;
  /// The space-separated words of an attribute such as Add-Opens or Add-Exports.
  std::vector<std::string> words(std::string_view name) const;
  /// Main-Class without the spaces around it, or empty.
  std::string mainClass() const;
  bool isMultiRelease() const;
  bool seals(std::string_view package) const;
  std::vector<ClassPathReference> classPath() const;

private:
  /// By their names in lower case.
  using Attributes = std::map<std::string, std::string>;

  Attributes main_;
  /// By the section's name without its final slash. Those of single files are not kept.
  std::map<std::string, Attributes, std::less<>> packages_;
};

} // namespace jaot
