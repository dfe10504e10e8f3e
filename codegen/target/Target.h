// What the steps on IR need to know of the processor.
//
// The headers of this folder declare what every processor supplies, as those of runtime/arch do.
#pragma once

#include "frontend/support/Support.h"

#include <TargetImpl.h>
#include <llvm/IR/IRBuilder.h>

namespace jaot::codegen {

extern const char *const kTriple, *const kDataLayout;
/// An address space whose pointers have 32 bits, and are extended with zeros.
extern const unsigned kReferenceSpace;
/// The current Thread is at address 0 of this space.
extern const unsigned kThreadSpace;

/// A model of the processor.
struct Processor {
  std::string name;
  /// As LLVM spells them: "+one,-other".
  std::string features;

  /// By LLVM's name for it, or "native" for this machine's.
  static Checked<Processor> named(const std::string& name);
};

namespace target {

/// The features that a model's name implies.
Checked<std::string> featuresOf(const std::string& model);

/// False if, with these features, LLVM would turn the intrinsic into a call of the C library.
bool hasInstructionsFor(llvm::Intrinsic::ID intrinsic, std::string_view features);

/// The instruction that goes in the body of a spin loop.
void emitSpinHint(llvm::IRBuilderBase& builder);

/// The last step on IR. It weakens the atomic accesses and fences whose order the processor keeps by itself.
void prepareForSelection(llvm::Function& function);

} // namespace target
} // namespace jaot::codegen
