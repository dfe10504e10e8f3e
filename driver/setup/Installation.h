// The other parts of jaot, which lie in ../lib from the program.
#pragma once

#include "runtime/code/Compiler.h"

namespace jaot {

/// "jaot" and its version.
std::string_view productVersion();

/// The folder that holds bin and lib, where the running program is not bin/jaot.
inline std::string installationRoot;

std::string programPath();
/// The folder of libjvm.so.
std::string hostedVmFolder();
std::string launcherPath();
std::string compilerPath();
/// The part of the compiler that executables carry.
std::string jitPath();
/// The page of `jaot explore`, without its data.
std::string explorerPath();
/// The page of `jaot build --report`, likewise.
std::string reportPath();
/// The licence notices of what jaot took from others, for one of "runtime", "compiler" and "tool".
std::string noticesPath(std::string_view part);

/// Has the compiler use the passes of --passes and --load-pass-plugin, if there are any. Call it before the others.
Checked<> choosePasses(const std::string& pipeline, const std::vector<std::string>& plugins);
/// Loads the compiler's library, once.
Checked<Compiler*> loadCompiler();
/// The same, for `host`: it reports a failure and gives null.
JitCompiler* loadCompilerForJit();

} // namespace jaot
