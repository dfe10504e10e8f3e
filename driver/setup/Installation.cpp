#include "driver/setup/Installation.h"

#include "driver/common/Messages.h"

#include <cstring>
#include <dlfcn.h>
#include <filesystem>

namespace jaot {
namespace {

std::string partPath(std::string_view name) {
  if (!installationRoot.empty()) return concat(installationRoot, "/lib/", name);
  return std::filesystem::path(programPath()).parent_path().parent_path() / "lib" / name;
}

bool loadsPlugins = false;

} // namespace

std::string_view productVersion() { return "jaot " JAOT_VERSION; }

std::string programPath() {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error);
}

std::string hostedVmFolder() { return partPath("server"); }
std::string launcherPath() { return partPath("jaot-launcher"); }
std::string compilerPath() { return partPath("libjaot-compiler.so"); }
std::string jitPath() { return partPath("libjaot-jit.so"); }
std::string explorerPath() { return partPath("jaot-explorer.html"); }
std::string reportPath() { return partPath("jaot-report.html"); }
std::string noticesPath(std::string_view part) { return partPath(concat("notices/", part, ".txt")); }

Checked<> choosePasses(const std::string& pipeline, const std::vector<std::string>& plugins) {
  if (pipeline.empty() && plugins.empty()) return {};
  loadsPlugins = !plugins.empty();
  return TRY(loadCompiler())->usePasses({pipeline.empty() ? std::nullopt : std::optional(pipeline), plugins});
}

Checked<Compiler*> loadCompiler() {
  // A plugin is not linked with LLVM, and looks for it among the global symbols.
  void* library = loadsPlugins ? dlopen(partPath("libjaot-compiler-for-plugins.so").c_str(), RTLD_LAZY | RTLD_GLOBAL)
                               : dlopen(compilerPath().c_str(), RTLD_LAZY);
  void* factory = library ? dlsym(library, kCompilerFactory) : nullptr;
  if (!factory) return failure("cannot load the compiler: ", dlerror());
  return reinterpret_cast<Compiler* (*)()>(factory)();
}

JitCompiler* loadCompilerForJit() {
  Checked<Compiler*> compiler = loadCompiler();
  // A lack of descriptors is not reported: the JIT asks again, and one may be free by then.
  static bool hasReported = false;
  if (!compiler.ok() && compiler.error().message.find(std::strerror(EMFILE)) == std::string::npos &&
      !std::exchange(hasReported, true))
    reportError(failure(compiler.error().message, "; going on without it"));
  return compiler.ok() ? &(*compiler)->jit() : nullptr;
}

} // namespace jaot
