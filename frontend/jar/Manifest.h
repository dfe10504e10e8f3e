// The main section of a jar's META-INF/MANIFEST.MF.
#pragma once

#include "frontend/Support.h"

#include <vector>

namespace jaot {

class Manifest {
public:
  /// Joins wrapped lines and takes any line ending. Like `java`, it ignores a last line that has no ending.
  static Checked<Manifest> parse(std::string_view text);

  /// An attribute such as Main-Class, whatever its letter case. The last one wins.
  std::optional<std::string> value(std::string_view name) const;
  /// The space-separated words of an attribute such as Add-Opens or Add-Exports.
  std::vector<std::string> words(std::string_view name) const;
  /// Main-Class without the spaces around it, or empty.
  std::string mainClass() const;
  bool isMultiRelease() const;
  /// The local files that Class-Path names, URL-decoded and resolved against the jar's folder, whether or not they
  /// exist. A folder's path ends in a slash.
  std::vector<std::string> classPath(std::string_view jarPath) const;

private:
  std::vector<std::pair<std::string, std::string>> attributes_;
};

} // namespace jaot
