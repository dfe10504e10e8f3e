// LLVM drops or changes the location of an instruction that it moves or merges, so that a debugger does not seem to
// jump about. A listing wants to know where the instruction came from all the same.
#pragma once

#include "codegen/ir/Llvm.h"

#include <llvm/IR/ValueHandle.h>

namespace jaot::codegen {

class PositionKeeper {
public:
  /// Gives back the locations that were lost since the last call, and gives new instructions those of what they serve.
  void restore(llvm::Function& function);

private:
  struct Seen {
    /// It follows a replacement, and is null after a deletion.
    llvm::WeakTrackingVH value;
    /// Only for comparing, since these may be gone.
    const llvm::Value* original;
    llvm::SmallVector<const llvm::Value*, 2> operands;
    unsigned opcode;
    llvm::DebugLoc location;
  };

  /// That of an instruction which this one was merged from.
  static llvm::DebugLoc locationOfForerunner(const llvm::Instruction& instruction, llvm::ArrayRef<const Seen*> gone);

  std::vector<Seen> seen_;
};

} // namespace jaot::codegen
