// The baseline compiler: one pass from bytecode to machine code, without LLVM. See docs/baseline.md.
#pragma once

#include "runtime/code/CompiledCode.h"
#include "runtime/code/Inspector.h"

namespace jaot::baseline {

enum class Profiling : uint8_t {
  None,
  /// A count may wrap around, which is cheaper. It suits code that the optimiser replaces long before that.
  Wrapping,
  Saturating,
};

struct Request {
  Method* method = nullptr;
  /// It applies only if the method has a Profile.
  Profiling profiling = Profiling::None;
  /// The code will be saved. It is smaller, and no running loop can enter it.
  bool aheadOfTime = false;
};

/// Places the code, and does not install it. What the method has not resolved yet is left to the runtime, so this
/// loads nothing and is never a safepoint.
Checked<CompiledCode*> compile(const Request& request);

/// The same for a snapshot. The code counts its runs, and asks for better when it has had many.
Checked<CompiledCode*> compileToSave(Method* method);

/// Resolves what can be had without running Java code, for a method that is to be compiled before it has run.
void resolveOperands(Method* method);

/// The locals of a frame of baseline code, laid out as the interpreter has them.
Slot* localsOf(const Method* method, const void* framePointer);

/// The assembly of the code that `compile` would make.
Checked<Listing> list(const Request& request);

} // namespace jaot::baseline
