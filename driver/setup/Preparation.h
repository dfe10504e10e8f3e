// Which of a program's classes a build loads, and which it leaves to the executable's own loader.
#pragma once

#include "driver/setup/Program.h"
#include "runtime/model/Class.h"

namespace jaot {

/// Fails, without unpacking anything, if the classes are too large to be loaded in a build.
Checked<> checkSizeOfClasses(const Program& program);

/// Within `withBuildVm`: loads the program's classes for the application loader. For an executable, it leaves out those
/// that the loader might refuse, and names those that do not verify.
Checked<std::vector<Class*>> prepareProgram(const Program& program, ProgramUse use);

} // namespace jaot
