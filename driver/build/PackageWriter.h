// Puts an executable together, as Package.h lays it out.
#pragma once

#include "driver/common/Package.h"
#include "driver/setup/Program.h"

#include <deque>
#include <map>

namespace jaot {

/// Something that takes room in an executable.
struct SizedPart {
  std::string_view group;
  std::string name;
  uint64_t bytes;
  /// Whether it is the whole of a snapshot's metadata.
  bool isMetadata = false;
};
uint64_t totalOf(std::span<const SizedPart> parts);

class PackageWriter {
public:
  struct Entry {
    /// Empty for a folder.
    std::string source;
    mode_t mode;
    uint64_t size = 0;
    /// If not empty, this is stored in place of the source.
    Bytes pack;
  };

  /// Adds a file, or a folder with all that is in it, following symbolic links. `wanted` chooses among what is in
  /// the folder, by the path from there.
  Checked<> addTree(const std::string& source, const std::string& embeddedPath,
                    FunctionRef<bool(std::string_view)> wanted);
  Checked<> addFile(const std::string& source, const std::string& embeddedPath);
  void addFolder(const std::string& embeddedPath);
  void addEmptyFile(const std::string& embeddedPath, bool isProgram);
  void addPack(const std::string& embeddedPath, Bytes pack);
  /// Holds bytes for as long as this lives.
  Bytes keep(std::string bytes);

  /// By embedded path.
  std::map<std::string, Entry>& entries() { return entries_; }
  /// The sources of the program's own files, by embedded path.
  std::map<std::string, std::string> programFiles() const;

  struct Contents {
    /// A snapshot is also mapped at its addresses.
    Bytes launcher, snapshot;
    Launch::Mode mode;
    std::string command, preparedClass, classPath;
    std::span<const RelativeFolder> targetFolders;
    std::string mainFolder, mainGroup, version, modules, options;
  };

  /// Has `write` put the JDK's files, and the snapshot that the program's is a layer over, in a file of their own.
  void useBase(const std::string& path, Bytes snapshot) { basePath_ = path, baseSnapshot_ = snapshot; }

  /// Replaces the file at `path` only once the whole executable is written, and says what its bytes went to.
  Checked<std::vector<SizedPart>> write(const std::string& path, const Contents& contents) const;

private:
  void addEntry(const std::string& embeddedPath, Entry entry);

  std::map<std::string, Entry> entries_;
  std::deque<std::string> kept_;
  std::string basePath_;
  Bytes baseSnapshot_;
};

} // namespace jaot
