// Which of a program's classes a build loads, and which it leaves to the executable's own loader.
#pragma once

#include "driver/setup/Program.h"
#include "runtime/model/Class.h"

namespace jaot {

/// Fails, without unpacking anything, if the classes are too large to be loaded in a build.
Checked<> checkSizeOfClasses(const Program& program);

/// Within `withBuildVm`: loads the program's classes for the application loader. Unless it is for inspection, it leaves
/// out those that the loader might refuse, and names those that do not verify. `leading` is as for `prepareClasses`.
Checked<std::vector<Class*>> prepareProgram(
    const Program& program, ProgramUse use, const std::set<std::string>& leading = {},
    FunctionRef<bool(std::string_view)> isWanted = [](std::string_view) { return true; });

} // namespace jaot
