#include "codegen/aot/BlockRuns.h"

#include "codegen/translate/BlockOrder.h"
#include "codegen/translate/Expectations.h"

#include <cmath>

namespace jaot::codegen {
namespace {

// These were fitted along with those of Reachability.cpp.
constexpr float kTurnsOfLoop = 4, kLeastRuns = 0.02F;
constexpr unsigned kDeepestLoop = 2;

/// The blocks from which every path ends in a throw.
llvm::BitVector doomedBlocks(const Code& code, std::span<const BytecodeBlock> blocks) {
  llvm::BitVector doomed(blocks.size());
  for (const BytecodeBlock& block : llvm::reverse(blocks))
    doomed[block.index] = block.successors.empty()
                              ? Opcode{code.bytecode[block.last]} == Opcode::athrow
                              : llvm::all_of(block.successors, [&](unsigned next) { return doomed.test(next); });
  return doomed;
}

/// A branch goes each way equally often, every loop ends, and nothing throws.
std::vector<Runs> guessRuns(const Code& code, const ControlFlow& flow) {
  std::span<const BytecodeBlock> blocks = flow.blocks();
  std::optional<BlockOrder> order;
  if (flow.hasLoops()) order.emplace(flow, code, blocks[0]);
  auto depthOf = [&](unsigned index) { return order ? order->loopDepth(blocks[index]) : 0; };
  llvm::BitVector doomed = doomedBlocks(code, blocks);
  std::vector<float> chances(blocks.size());
  chances[0] = doomed[0] ? 0 : 1;
  std::vector<Runs> runs;
  for (const BytecodeBlock& block : blocks) {
    float chance = std::min(chances[block.index], 1.0F);
    unsigned depth = depthOf(block.index);
    auto ways =
        llvm::count_if(block.successors, [&](unsigned next) { return !doomed[next] && depthOf(next) >= depth; });
    for (unsigned next : block.successors)
      if (!doomed[next]) chances[next] += depthOf(next) < depth ? chance : chance / static_cast<float>(ways);
    float turns = std::pow(kTurnsOfLoop, static_cast<float>(std::min(depth, kDeepestLoop)));
    runs.push_back({std::max(std::sqrt(chance), kLeastRuns) * turns, chance == 0});
  }
  return runs;
}

/// A profile counts a block only by its calls, and what a block without any does matters little here.
std::optional<Runs> countedRuns(const Code& code, const BytecodeBlock& block, const Expectations& expectations) {
  std::optional<float> calls;
  forEachInstruction(code, block.start, block.end, [&](const Instruction& instruction) {
    if (!calls && instruction.is(OpcodeInfo::kInvokes)) calls = expectations.callsPerEntry(instruction.bci);
  });
  if (!calls) return std::nullopt;
  return Runs{std::clamp(std::sqrt(*calls), kLeastRuns, kTurnsOfLoop * kTurnsOfLoop), *calls == 0};
}

} // namespace

void forEachInstructionWithRuns(const Method* method, FunctionRef<void(const Instruction&, Runs)> visit) {
  const Code& code = method->code();
  Checked<ControlFlow> flow = ControlFlow::build(code);
  if (!flow.ok()) return;
  Expectations expectations(method);
  for (auto [block, guess] : llvm::zip_equal(flow->blocks(), guessRuns(code, *flow))) {
    Runs runs = guess;
    if (expectations.areKnown() && !guess.isRare) runs = countedRuns(code, block, expectations).value_or(guess);
    forEachInstruction(code, block.start, block.end, [&](const Instruction& instruction) { visit(instruction, runs); });
  }
}

} // namespace jaot::codegen
