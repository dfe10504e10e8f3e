// Links object code into the code space, through ORC.
#pragma once

#include "codegen/ir/Symbols.h"
#include "runtime/code/Compiler.h"

namespace jaot::codegen {

/// The name of the one function that an object defines.
constexpr const char* kCodeSymbol = "code";

/// Needs a running VM thread, and is never a safepoint. Pins the objects that the code names.
Checked<CompiledCode*> link(const CompileRequest& request, llvm::StringRef object, const Bindings& bindings);

} // namespace jaot::codegen
