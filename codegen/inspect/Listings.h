// IR and assembly as lines of text that know where they came from.
#pragma once

#include "codegen/emit/CodeGenerator.h"
#include "codegen/ir/Symbols.h"
#include "runtime/code/Inspector.h"

namespace jaot::codegen {

/// The origin for a debug location's line, which is 0 for code that belongs to no one instruction.
Origin originOf(const Bindings& bindings, unsigned line);
Origin originOf(const Bindings& bindings, const llvm::DebugLoc& location);

/// Leaves out the references to metadata and attributes, which mean nothing without the module.
Listing listFunction(const llvm::Function& function, const Bindings& bindings);

Listing listAssembly(std::string_view text, std::span<const InstructionNote> notes, const Bindings& bindings);

/// Joins the modules of single methods into one.
class ModuleLister {
public:
  ModuleLister();
  /// Strips the function's module of its locations.
  Checked<> add(llvm::Function& function, const Bindings& bindings);
  Listing list() const;

private:
  llvm::LLVMContext context_;
  llvm::Module module_{"", context_};
  /// By the function's name: its own origin, then that of each instruction.
  llvm::StringMap<std::vector<Origin>> origins_;
};

} // namespace jaot::codegen
