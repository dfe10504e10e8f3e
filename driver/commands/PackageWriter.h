// Puts an executable together, as Package.h lays it out.
#pragma once

#include "driver/common/Package.h"

#include <map>

namespace jaot {

class PackageWriter {
public:
  /// Adds a file, or a folder with all that is in it, following symbolic links. `wanted` chooses among what is in
  /// the folder, by the path from there.
  Checked<> addTree(const std::string& source, const std::string& embeddedPath,
                    FunctionRef<bool(std::string_view)> wanted);
  Checked<> addFile(const std::string& source, const std::string& embeddedPath);

  struct Contents {
    Bytes launcher, snapshot;
    Launch::Mode mode;
    std::string launched, command, classPath, options;
  };

  /// Replaces the file at `path` only once the whole executable is written.
  Checked<> write(const std::string& path, const Contents& contents) const;

private:
  struct Entry {
    /// Empty for a folder.
    std::string source;
    mode_t mode;
  };

  void addEntry(const std::string& embeddedPath, Entry entry);

  std::map<std::string, Entry> entries_;
};

} // namespace jaot
