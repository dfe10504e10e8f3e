// The class files that the program's own loaders may define.
#pragma once

#include "frontend/jar/ClassPath.h"
#include "frontend/support/Text.h"

namespace jaot {

struct Program;

/// Opens the jars that lie in the program's jars and named folders, and then what --loader-path names, with the jars
/// in that.
Checked<> openLoaderSources(Program& program, const Words& loaderPath);

/// Where a class file lies.
struct ClassFileRef {
  const ClassPathEntry* entry;
  std::string file;
};

/// By the names that they declare, so that one under BOOT-INF/classes is found. Of two with one name it keeps the
/// first. `isTaken` says which of the class path's files the application loader has.
std::map<std::string, ClassFileRef> classesForOwnLoaders(const Program& program,
                                                         FunctionRef<bool(const std::string&)> isTaken);

} // namespace jaot
