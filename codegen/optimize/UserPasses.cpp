#include "codegen/optimize/UserPasses.h"

#include "codegen/ir/Symbols.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Plugins/PassPlugin.h>

#include <dlfcn.h>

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
  auto passes = std::make_unique<UserPasses>();
  passes->pipeline_ = choice.pipeline;
  for (const std::string& file : choice.plugins) passes->plugins_.push_back(TRY(loadPlugin(file)));
  return passes;
}

void UserPasses::registerPlugins(llvm::PassBuilder& builder) const {
  for (const auto& plugin : plugins_) plugin(builder);
}

void UserPasses::reportFailure(const Method* method, const Error& error) const {
  std::call_once(reported_, [&] {
    llvm::errs() << "jaot: ";
    llvm::printEscapedString(symbolName(method), llvm::errs());
    llvm::errs() << " stays bytecode, and so may other methods: " << error.message << '\n';
  });
}

Checked<llvm::Function*> soleFunctionOf(llvm::Module& module, llvm::StringRef name, llvm::FunctionType* type) {
  llvm::Function* function = module.getFunction(name);
  if (!function || function->isDeclaration() || !function->hasExternalLinkage() || function->getFunctionType() != type)
    return Error{"the passes removed its function, or changed the function's type or linkage"};
  if (!function->getSubprogram()) return Error{"the passes removed the debug locations, which stack traces need"};
  for (const llvm::Function& other : module)
    if (&other != function && !other.isDeclaration()) return Error{"the passes defined a second function"};
  for (const llvm::GlobalVariable& variable : module.globals())
    if (!variable.isDeclaration() && !variable.isConstant())
      return Error{"the passes defined a variable, and compiled code has no writable memory"};
  // These would put the code in another section than .text, where the linker looks for it.
  function->removeFnAttr(llvm::Attribute::Cold);
  function->removeFnAttr(llvm::Attribute::Hot);
  function->setMetadata(llvm::LLVMContext::MD_section_prefix, nullptr);
  function->setSection("");
  return function;
}

} // namespace jaot::codegen
