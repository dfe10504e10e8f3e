// The URLs of a class path, in an executable.
#pragma once

#include <map>
#include <string>

namespace jaot {

/// A folder of the target that stands behind one that a jar's Class-Path names in an executable.
struct TargetFolder {
  std::string path;
  /// Whether the executable holds class files of it. Those are searched first.
  bool hasClasses = false;
};
/// By the path that the loader arrives at. All of these paths end in a slash.
[[clang::no_destroy]] inline std::map<std::string, TargetFolder> targetFolders;

} // namespace jaot
