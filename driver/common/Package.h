// What an executable carries, in its last segment: the snapshot and each file that can be mapped on pages of their own,
// then the index. The snapshot's code is in the segment before, at the address where it runs.
//
// The index is the files' table, its text, and last the PackageIndex itself, so that start-up reads only the end.
//
// With `jaot build --base`, the JDK's files and the snapshot that the build started from lie in a second file, the
// base.
#pragma once

#include "runtime/vm/Vm.h"

namespace jaot {

/// The folders in which an executable shows its JDK and its class path. They exist only within the process.
constexpr std::string_view kEmbeddedRoot = "/jaot-embedded", kEmbeddedJdk = "/jaot-embedded/jdk",
                           kEmbeddedProgram = "/jaot-embedded/app", kEmbeddedModules = "/jaot-embedded/modules";

/// Absent after `jaot build --no-jit`. It lies beside the JDK's libraries, whose zlib it needs.
constexpr const char* kEmbeddedCompiler = "/jaot-embedded/jdk/lib/libjaot-jit.so";

/// An empty file. A child process that is to run it runs the executable instead.
constexpr const char* kEmbeddedJava = "/jaot-embedded/jdk/bin/java";

/// The licence notices of all that jaot put in.
constexpr const char* kEmbeddedNotices = "/jaot-embedded/NOTICES";
constexpr const char* kEmbeddedModuleImage = "/jaot-embedded/jdk/lib/modules";

/// Some bytes of the package, or of the base.
struct Extent {
  /// Added to an offset into the base.
  static constexpr uint64_t kInBase = uint64_t{1} << 62;

  uint64_t offset = 0, size = 0;
};

struct EmbeddedFile {
  /// Absolute and normalised. A file outside kEmbeddedRoot hides the real one at its path.
  Extent path;
  Extent contents;
  /// As in `stat`: a folder or a regular file, and permissions.
  uint32_t mode = 0;
  /// Whether the contents are a Pack.
  uint32_t isPacked = false;
  /// The size when unpacked.
  uint64_t size = 0;
};

/// A folder that a jar's Class-Path names, and whose files are not carried, unless they are class files.
struct FolderOnTarget {
  /// The path that the class loader is given, and the real one from the executable's folder.
  Extent embeddedPath, path;
  uint64_t hasClasses = false;
};

/// The last bytes of a base, and all that an executable checks of it. The size has them too.
struct BaseIdentity {
  uint64_t size = 0, hash = 0;

  bool operator==(const BaseIdentity&) const = default;
};

struct PackageIndex {
  static constexpr uint64_t kMagic = 0x315f'676b'705f'6a00;

  /// EmbeddedFiles, sorted by path.
  Extent files;
  Extent snapshot, classPath;
  /// FolderOnTargets.
  Extent targetFolders;
  /// The base's file name, which is empty if there is none, and its snapshot.
  Extent baseName, baseSnapshot;
  BaseIdentity base;
  /// The folder that holds the main jar, and the one that holds all the jars that are tied to it. They are empty unless
  /// those can be shown beside the executable.
  Extent mainFolder, mainGroup;
  /// What `java -version` says.
  Extent version;
  /// The modules that it has, with commas between them; empty if it has all.
  Extent modules;
  /// Launch::what, and Launch::preparedClass.
  Extent command, preparedClass;
  /// The VM options given to the build, with a zero byte between them.
  Extent options;
  Launch::Mode mode = Launch::Mode::Class;
  /// The JDK's release.
  uint8_t release = 0;
  uint8_t padding[6] = {};
  uint64_t magic = kMagic;
};

} // namespace jaot
