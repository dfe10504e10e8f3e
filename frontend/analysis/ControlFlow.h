// A method's basic blocks.
//
// A subroutine's blocks are copied for each jsr that reaches them. So a jsr is a jump that pushes its return
// address, every ret has exactly one successor, and a local may differ in kind from one caller to the next. Only
// then do two blocks share a bytecode offset.
#pragma once

#include "frontend/bytecode/Instruction.h"

namespace jaot {

struct HandlerEdge {
  /// A Class constant, or 0 to catch everything.
  uint16_t catchType;
  unsigned block;
};

/// Blocks are named by their index, which is their place in reverse post-order.
struct BytecodeBlock {
  unsigned index = 0;
  /// The offsets of the first instruction, of the last, and of the byte after it.
  unsigned start = 0, last = 0, end = 0;
  /// Normal edges, without repeats.
  std::vector<unsigned> predecessors, successors;
  /// In the order of the exception table. They cover every instruction of the block.
  std::vector<HandlerEdge> handlers;
  /// The blocks that have this one among their handlers, without repeats.
  std::vector<unsigned> throwers;
  /// The target of a normal or handler edge from a block that is not earlier. Every cycle has one.
  bool isLoopHeader = false;

  bool isHandler() const { return !throwers.empty(); }
};

class ControlFlow {
public:
  /// Fails for malformed code, and for subroutines that do not nest or would need too many copies.
  static Checked<ControlFlow> build(const Code& code);

  /// The reachable blocks in reverse post-order. The first is the entry, and may itself be a loop header.
  std::span<const BytecodeBlock> blocks() const { return blocks_; }
  /// The block that holds an instruction; null if that is unreachable or inside a subroutine.
  const BytecodeBlock* blockAt(unsigned bci) const;
  /// The successor that starts at `bci`, which must be a branch target of the block or the offset it falls into.
  const BytecodeBlock& successorAt(const BytecodeBlock& block, unsigned bci) const;
  bool hasLoops() const { return hasLoops_; }

private:
  friend class ControlFlowBuilder;

  std::vector<BytecodeBlock> blocks_;
  /// The blocks outside subroutines, by offset.
  std::vector<unsigned> byOffset_;
  bool hasLoops_ = false;
};

} // namespace jaot
