// The other parts of jaot, which lie in ../lib from the program.
#pragma once

#include "runtime/code/Compiler.h"

namespace jaot {

std::string launcherPath();
std::string compilerPath();

/// Loads the compiler's library, once.
Checked<Compiler*> loadCompiler();

} // namespace jaot
