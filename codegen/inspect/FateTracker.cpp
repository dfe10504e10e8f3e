#include "codegen/inspect/FateTracker.h"

#include "codegen/inspect/Listings.h"

namespace jaot::codegen {
namespace {

using Blocks = llvm::SmallPtrSet<const llvm::BasicBlock*, 32>;

/// In the order of RemarkSite::Kind.
constexpr std::string_view kKindNames[] = {"null-check", "bounds-check", "cast-check",
                                           "init-check", "call",         "allocation"};

bool isCheck(const RemarkSite& site) { return site.kind <= RemarkSite::Kind::InitCheck; }

/// A check is gone once its condition is a constant, though it takes another pass to delete the branch.
bool canTake(const llvm::BasicBlock* from, const llvm::BasicBlock* to) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
  const auto* constant =
      branch && branch->isConditional() ? llvm::dyn_cast<llvm::ConstantInt>(branch->getCondition()) : nullptr;
  return !constant || branch->getSuccessor(constant->isZero()) == to;
}

Blocks liveBlocks(const llvm::Function& function) {
  Blocks live{&function.getEntryBlock()};
  llvm::SmallVector<const llvm::BasicBlock*> waiting{&function.getEntryBlock()};
  while (!waiting.empty()) {
    const llvm::BasicBlock* block = waiting.pop_back_val();
    for (const llvm::BasicBlock* next : llvm::successors(block))
      if (canTake(block, next) && live.insert(next).second) waiting.push_back(next);
  }
  return live;
}

/// The loops that irce adds for the iterations outside the safe range seldom run, and do not count.
unsigned depthOf(const llvm::BasicBlock* block, const llvm::LoopInfo& loops) {
  unsigned depth = 0;
  for (const llvm::Loop* loop = loops.getLoopFor(block); loop; loop = loop->getParentLoop()) {
    const llvm::BasicBlock* latch = loop->getLoopLatch();
    depth = latch && latch->getTerminator()->getMetadata("loop_constrainer.loop.clone") ? 0 : depth + 1;
  }
  return depth;
}

/// A slow path that throws is in no loop, so a check is as deep as the branches that lead there.
unsigned depthOfGuards(const llvm::BasicBlock* slowPath, const llvm::LoopInfo& loops, const Blocks& live) {
  unsigned depth = 0;
  llvm::SmallSetVector<const llvm::BasicBlock*, 8> path;
  path.insert(slowPath);
  for (size_t i = 0; i < path.size(); ++i) {
    for (const llvm::BasicBlock* from : llvm::predecessors(path[i])) {
      if (!live.contains(from) || !canTake(from, path[i])) continue;
      if (from->getSingleSuccessor())
        path.insert(from);
      else
        depth = std::max(depth, depthOf(from, loops));
    }
  }
  return depth;
}

} // namespace

FateTracker::FateTracker(const Unit& unit, const Bindings& bindings)
    : sites_(unit.remarkSites), depths_(measure(*unit.function)) {
  for (auto [site, depth] : llvm::zip(sites_, depths_)) {
    Remark& remark = remarks_.emplace_back(kKindNames[static_cast<size_t>(site.kind)], site.subject, "stayed", "",
                                           std::string(site.detail), originOf(bindings, site.position + 1));
    if (depth) continue;
    remark.fate = site.outcome == RemarkSite::Outcome::Inlined ? "inlined" : "removed";
    remark.by = "translator";
    if (site.outcome == RemarkSite::Outcome::Emitted) remark.detail = "no path leads to it";
  }
}

FateTracker::Depths FateTracker::measure(llvm::Function& function) const {
  Depths depths(sites_.size());
  Blocks live = liveBlocks(function);
  llvm::DominatorTree dominators(function);
  llvm::LoopInfo loops(dominators);
  for (const llvm::BasicBlock* block : live) {
    for (const llvm::Instruction& instruction : *block) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call || llvm::isa<llvm::IntrinsicInst>(call) || !call->getDebugLoc()) continue;
      unsigned number = call->getDebugLoc().getCol();
      if (number == 0 || number > sites_.size()) continue;
      unsigned depth = isCheck(sites_[number - 1]) ? depthOfGuards(block, loops, live) : 0;
      depths[number - 1] = std::max(depths[number - 1].value_or(0), depth);
    }
  }
  return depths;
}

void FateTracker::passRan(llvm::StringRef pass, int index, llvm::Function& function) {
  for (auto [remark, before, now] : llvm::zip(remarks_, depths_, measure(function))) {
    if (!before || (now && *now >= *before)) continue;
    before = now;
    if (now)
      remark.detail = pass == "irce" ? "out of the main loop, to one for the remaining iterations" : "out of a loop";
    else
      remark.detail = remark.by.empty() ? "" : concat("after ", remark.by, " moved it");
    remark.fate = now ? "moved" : "removed";
    remark.by = pass;
    remark.passIndex = index;
  }
}

std::vector<Remark> FateTracker::remarks() const {
  std::multimap<int32_t, Remark> byOffset;
  for (const Remark& remark : remarks_) byOffset.emplace(remark.origin.place.bci, remark);
  auto sorted = llvm::make_second_range(byOffset);
  return {sorted.begin(), sorted.end()};
}

} // namespace jaot::codegen
