// Compiling ahead of time: choosing methods, and compiling them on every core.
#pragma once

#include "runtime/code/Compiler.h"

#include <vector>

namespace jaot::codegen {

class UserPasses;

/// In the order in which the code is to lie. Planning loads classes and links call sites.
using Plan = std::vector<CompileRequest>;

Plan planLibrary();
Plan planProgram(std::span<Class* const> classes, std::span<Class* const> mainClasses, const BuildOptions& options);

/// Plans, compiles and installs. The result does not depend on the number of threads or on the cache.
Checked<BuildStatistics> build(FunctionRef<Plan()> makePlan, const BuildOptions& options, const UserPasses* user);

} // namespace jaot::codegen
