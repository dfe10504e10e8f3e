// The program that `jaot build` or an inspection command is given.
#pragma once

#include "driver/setup/CommandLine.h"
#include "frontend/Descriptor.h"
#include "frontend/jar/ClassPath.h"
#include "runtime/classes/Class.h"

namespace jaot {

struct ProgramPart {
  /// Its path is absolute, as the class loader would have it.
  ClassPathEntry entry;
  /// Where an executable shows it.
  std::string embeddedPath;
};

struct Program {
  /// In the order that the class loader searches them, with those that Class-Path attributes name.
  std::vector<ProgramPart> parts;
  /// An executable's java.class.path.
  Words embeddedClassPath;
  /// With dots; empty if the command line and the manifest name none.
  std::string mainClass;
  bool isJar = false;
};

Checked<Program> openProgram(const CommandLine& line);

/// Fails where `java` could not start the program, as far as that shows without running any of it.
Checked<> checkMainClass(const Program& program);
bool declaresMain(const ClassFile& file);

/// Within `withBuildVm`: loads the program's classes for the application loader. Nothing checks a signed jar's
/// signatures, so its classes may be included only where they will never run.
Checked<std::vector<Class*>> prepareProgram(const Program& program, bool includesSigned = false);

} // namespace jaot
