// A jar's META-INF/MANIFEST.MF.
#pragma once

#include "frontend/Support.h"

#include <map>
#include <vector>

namespace jaot {

class Manifest {
public:
  /// Joins wrapped lines and takes any line ending. Like `java`, it ignores a last line that has no ending.
  static Checked<Manifest> parse(std::string_view text);

  /// An attribute of the main section, such as Main-Class, whatever its letter case. The last one wins.
  std::optional<std::string> value(std::string_view name) const;
  /// An attribute of the section with this Name, such as "a/b/" for a package. Malformed sections are left out.
  std::optional<std::string> sectionValue(std::string_view section, std::string_view name) const;
  /// The space-separated words of an attribute such as Add-Opens or Add-Exports.
  std::vector<std::string> words(std::string_view name) const;
  /// Main-Class without the spaces around it, or empty.
  std::string mainClass() const;
  bool isMultiRelease() const;
  /// The local files that Class-Path names, URL-decoded and resolved against the jar's folder, whether or not they
  /// exist. A folder's path ends in a slash.
  std::vector<std::string> classPath(std::string_view jarPath) const;

private:
  using Section = std::vector<std::pair<std::string, std::string>>;

  /// Consumes the lines up to and including the next empty one.
  static Checked<Section> parseSection(std::string_view& text);

  Section main_;
  std::multimap<std::string, Section, std::less<>> sections_;
};

} // namespace jaot
