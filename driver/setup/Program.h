// The program that `jaot build` or an inspection command is given.
#pragma once

#include "driver/setup/CommandLine.h"
#include "driver/setup/FolderFiles.h"
#include "frontend/classfile/Descriptor.h"
#include "frontend/jar/ClassPath.h"
#include "runtime/library/jdk/PreparedModules.h"
#include "runtime/linking/Prepared.h"

#include <deque>

namespace jaot {

/// An inspection sees all of a folder, and every class. An executable gets only what is safe to put in. A run
/// takes only jars, leaves them in their places, and fails where the others would warn.
enum class ProgramUse : uint8_t { Inspection, Executable, Run };

struct ProgramPart {
  /// Its path is absolute, as the class loader would have it.
  ClassPathEntry entry;
  /// Where an executable shows it.
  std::string embeddedPath;
  /// The embedded folder of the parts that are tied to it; empty if it stays at its own path.
  std::string group;
  /// Empty on the class path.
  std::string module;
  std::optional<Referrer> referrer;
  /// For a signed jar: see Signatures.h.
  bool isVouchedFor = false;
  /// For a folder: whether the user's class path has it, or a folder that holds it.
  bool isNamed = false;
  /// What an executable gets of a folder.
  FolderFiles contents;
};

/// A folder that Class-Path names by a relative path, and that is looked for on the target.
struct RelativeFolder {
  /// The path that the executable's class loader is given, and the real one from the executable's folder.
  std::string embeddedPath, path;
  /// Whether it is also among the `parts`, for its class files.
  bool hasClasses = false;
};

struct Program {
  /// In the order that the class loader searches them, with those that Class-Path attributes name. Modules follow.
  std::vector<ProgramPart> parts;
  /// Those of the module path that are resolved.
  std::vector<jdk::PreparedModule> modules;
  /// The jars and folders that the program's own loaders may read: see LoaderClasses.h.
  std::deque<ClassPathEntry> loaderSources;
  /// An executable's java.class.path.
  Words embeddedClassPath;
  /// The folders of which an executable gets only the class files, if they have any.
  Words unnamedFolders;
  std::vector<RelativeFolder> targetFolders;
  /// With dots; empty if the command line and the manifest name none.
  std::string mainClass;
  bool isJar = false;

  /// Those of `parts`, and then `loaderSources`.
  std::vector<const ClassPathEntry*> allEntries() const;
};

/// For all of a program's classes, and for one that a build loads. Estimates that bound a build's memory, far above
/// what real programs have.
constexpr uint64_t kMaxClassBytes = 512 * kMiB, kMaxPreparedClassBytes = 16 * kMiB;

Checked<Program> openProgram(const CommandLine& line, ProgramUse use);

/// Fails where `java` could not start the program, as far as that shows without running any of it.
Checked<> checkMainClass(const Program& program);
/// Whether its manifest asks the JDK's launcher for more than to call the main method.
bool needsLauncherHelper(const Program& program);
bool declaresMain(const ClassFile& file);

} // namespace jaot
