// The order in which to translate a method's blocks, and their loops, as seen from one entry block. On-stack
// replacement enters in the middle of a method, which changes both.
#pragma once

#include "codegen/ir/Llvm.h"
#include "frontend/analysis/ControlFlow.h"

namespace jaot::codegen {

class BlockOrder {
public:
  BlockOrder(const ControlFlow& flow, const Code& code, const BytecodeBlock& entry);

  /// The reachable blocks, in reverse post-order.
  llvm::ArrayRef<const BytecodeBlock*> blocks() const { return blocks_; }
  /// Whether some loop can be entered at more than one block.
  bool isIrreducible() const { return isIrreducible_; }
  bool isLoopHeader(const BytecodeBlock& block) const { return !places_[block.index].latches.empty(); }
  /// The local slots that the loop of a header writes.
  const llvm::BitVector& writtenInLoop(const BytecodeBlock& header) const { return places_[header.index].written; }
  /// Cycles through handlers alone do not count here.
  unsigned loopDepth(const BytecodeBlock& block) const { return places_[block.index].depth; }

private:
  struct Place {
    bool isReached = false, isOnPath = false;
    unsigned depth = 0;
    llvm::SmallVector<unsigned, 2> latches;
    llvm::BitVector written;
  };

  void search(std::span<const BytecodeBlock> all, const BytecodeBlock& entry);
  void findLoop(std::span<const BytecodeBlock> all, const Code& code, const BytecodeBlock& header);

  std::vector<const BytecodeBlock*> blocks_;
  std::vector<Place> places_;
  bool isIrreducible_ = false;
};

} // namespace jaot::codegen
