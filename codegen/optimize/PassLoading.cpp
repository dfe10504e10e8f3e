// Loading a user's plugins and parsing their pipeline. The parser refers to every pass that LLVM has, so the library
// that executables carry is linked without this file.
#include "codegen/optimize/UserPasses.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

#include <dlfcn.h>
#include <llvm/Support/TargetSelect.h>

namespace jaot::codegen {
namespace {

Checked<std::function<void(llvm::PassBuilder&)>> loadPlugin(const std::string& file) {
  // Without a slash, dlopen would search the system's folders.
  std::string path = file.find('/') == file.npos ? "./" + file : file;
  // LLVM binds lazily, so a missing symbol would end the process in the middle of a pass.
  if (!dlopen(path.c_str(), RTLD_NOW)) return Error{concat("cannot load the pass plugin: ", dlerror())};
  llvm::Expected<llvm::PassPlugin> plugin = llvm::PassPlugin::Load(path);
  if (!plugin)
    return Error{
        concat(file, " is not a pass plugin for LLVM " LLVM_VERSION_STRING ": ", llvm::toString(plugin.takeError()))};
  return [plugin = *plugin](llvm::PassBuilder& builder) { plugin.registerPassBuilderCallbacks(builder); };
}

} // namespace

Checked<std::unique_ptr<UserPasses>> UserPasses::load(const PassChoice& choice) {
  // A pass may add assembly. That of jaot is always empty, and is not parsed.
  llvm::InitializeNativeTargetAsmParser();
  auto passes = std::make_unique<UserPasses>();
  if (choice.pipeline)
    passes->makePipeline = [text = *choice.pipeline](llvm::PassBuilder& builder) -> Checked<llvm::ModulePassManager> {
      llvm::ModulePassManager manager;
      if (llvm::Error problem = builder.parsePassPipeline(manager, text))
        return Error{"--passes: " + llvm::toString(std::move(problem))};
      return manager;
    };
  for (const std::string& file : choice.plugins) passes->plugins_.push_back(TRY(loadPlugin(file)));
  return passes;
}

} // namespace jaot::codegen
