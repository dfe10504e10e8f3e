#include "codegen/translate/BlockOrder.h"

namespace jaot::codegen {

BlockOrder::BlockOrder(const ControlFlow& flow, const Code& code, const BytecodeBlock& entry)
    : places_(flow.blocks().size()) {
  search(flow.blocks(), entry);
  for (const BytecodeBlock* block : blocks_)
    if (isLoopHeader(*block)) findLoop(flow.blocks(), code, *block);
}

void BlockOrder::search(std::span<const BytecodeBlock> all, const BytecodeBlock& entry) {
  struct Visit {
    const BytecodeBlock* block;
    llvm::SmallVector<unsigned, 4> remaining;
  };
  std::vector<Visit> path;
  auto reach = [&](const BytecodeBlock& block) {
    places_[block.index].isReached = places_[block.index].isOnPath = true;
    Visit visit{&block, {block.successors.begin(), block.successors.end()}};
    // What is searched first comes last, so this keeps close to the order of the bytecode.
    llvm::sort(visit.remaining, [&](unsigned first, unsigned second) { return all[first].start < all[second].start; });
    for (const HandlerEdge& handler : block.handlers) visit.remaining.push_back(handler.block);
    path.push_back(std::move(visit));
  };
  reach(entry);
  while (!path.empty()) {
    const BytecodeBlock* block = path.back().block;
    if (path.back().remaining.empty()) {
      places_[block->index].isOnPath = false;
      blocks_.push_back(block);
      path.pop_back();
    } else if (unsigned next = path.back().remaining.pop_back_val(); places_[next].isOnPath) {
      places_[next].latches.push_back(block->index);
    } else if (!places_[next].isReached) {
      reach(all[next]);
    }
  }
  std::ranges::reverse(blocks_);
}

void BlockOrder::findLoop(std::span<const BytecodeBlock> all, const Code& code, const BytecodeBlock& header) {
  Place& place = places_[header.index];
  llvm::BitVector members(all.size());
  members.set(header.index);
  for (auto work = place.latches; !work.empty();) {
    unsigned index = work.pop_back_val();
    if (members.test(index) || !places_[index].isReached) continue;
    members.set(index);
    if (&all[index] == blocks_[0]) isIrreducible_ = true;
    llvm::append_range(work, all[index].predecessors);
    llvm::append_range(work, all[index].throwers);
  }

  place.written.resize(code.maxLocals);
  for (unsigned index : members.set_bits()) {
    places_[index].depth += !header.isHandler();
    forEachInstruction(code, all[index].start, all[index].end, [&](const Instruction& instruction) {
      if (instruction.is(OpcodeInfo::kStoresLocal)) place.written.set(instruction.index);
    });
  }
}

} // namespace jaot::codegen
