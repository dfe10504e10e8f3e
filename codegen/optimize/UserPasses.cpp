#include "codegen/optimize/UserPasses.h"

#include "codegen/ir/Symbols.h"

#include <llvm/ADT/StringExtras.h>

namespace jaot::codegen {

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
