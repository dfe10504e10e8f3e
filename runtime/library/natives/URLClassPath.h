// The URLs of a class path, in an executable.
#pragma once

#include <map>
#include <string>

namespace jaot {

/// A folder on the machine that runs an executable. It is searched in place of an embedded folder that a jar's
/// Class-Path names.
struct TargetFolder {
  std::string path;
  /// Whether the executable holds class files of it. Those are searched first.
  bool hasClasses = false;
};
/// By the embedded path that the loader computes from Class-Path. All of these paths end in a slash.
[[clang::no_destroy]] inline std::map<std::string, TargetFolder> targetFolders;

} // namespace jaot
