// Finds the parts of a class path in the order of the JDK's loader, and chooses where an executable shows each.
#pragma once

#include "driver/setup/Program.h"

namespace jaot {

/// An empty root stands for the working directory, which the user then has not named. Gives a Program without its
/// main class.
Checked<Program> walkClassPath(const Words& roots, ProgramUse use, const Launch& launch);

} // namespace jaot
