#include "codegen/optimize/HoistLoads.h"

#include "codegen/ir/IrContract.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/Dominators.h>

namespace jaot::codegen {
namespace {

/// Each load is compared with each instruction of the loop that writes. An estimate that bounds the time for that.
constexpr size_t kMostWriters = 64;

/// The load goes at the function's start, so that it is in no loop.
llvm::Value* loadHeapTop(llvm::Function& function) {
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::LoadInst* top = builder.CreateLoad(
      builder.getInt32Ty(), builder.CreateIntToPtr(builder.getInt64(kHeapTopWord), builder.getPtrTy()), "heapTop");
  top->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(function.getContext(), {}));
  return top;
}

/// Clamps a reference to the range from the image heap to the heap's top, all of which can be read, with a page beyond.
/// So a load from the result cannot fault, even if the reference is null or came from a load that a check guards.
llvm::Value* readableAddress(llvm::IRBuilder<>& builder, llvm::Value* reference) {
  llvm::Value* bits =
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::umax, builder.CreatePtrToInt(reference, builder.getInt32Ty()),
                                    builder.getInt32(kImageHeapBase >> referenceShift));
  bits =
      builder.CreateBinaryIntrinsic(llvm::Intrinsic::umin, bits, loadHeapTop(*builder.GetInsertBlock()->getParent()));
  return builder.CreateAddrSpaceCast(builder.CreateIntToPtr(bits, reference->getType()), builder.getPtrTy());
}

struct Member {
  llvm::Value* reference = nullptr;
  uint64_t offset = 0;
};

Member memberReadBy(llvm::LoadInst& load) {
  llvm::Value* address = load.getPointerOperand();
  llvm::APInt offset(64, 0);
  if (!load.isUnordered() || !load.hasMetadata(llvm::LLVMContext::MD_tbaa) || load.getPointerAddressSpace()) return {};
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(address)) {
    if (!step->accumulateConstantOffset(load.getDataLayout(), offset)) return {};
    address = step->getPointerOperand();
  }
  auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastOperator>(address);
  if (!cast || !isReference(cast->getPointerOperand()) || offset.uge(kPageSize)) return {};
  return {cast->getPointerOperand(), offset.getZExtValue()};
}

bool hoistFrom(llvm::Loop& loop, llvm::LoopInfo& loops, llvm::DominatorTree& dominators, llvm::AAResults& aliases) {
  llvm::BasicBlock *preheader = loop.getLoopPreheader(), *latch = loop.getLoopLatch();
  llvm::SmallVector<llvm::Instruction*> writers;
  for (llvm::BasicBlock* block : loop.blocks())
    for (llvm::Instruction& instruction : *block)
      if (instruction.mayWriteToMemory()) writers.push_back(&instruction);
  if (!preheader || !latch || writers.size() > kMostWriters) return false;

  bool hasChanged = false;
  llvm::LoopBlocksRPO order(&loop);
  order.perform(&loops);
  for (llvm::BasicBlock* block : order) {
    if (!dominators.dominates(block, latch)) continue;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(*block)) {
      auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
      Member member = load ? memberReadBy(*load) : Member{};
      if (!member.reference || !loop.isLoopInvariant(member.reference)) continue;
      auto location = llvm::MemoryLocation::get(load);
      if (llvm::any_of(writers, [&](auto* writer) { return isModSet(aliases.getModRefInfo(writer, location)); }))
        continue;
      llvm::IRBuilder<> builder(preheader->getTerminator());
      load->setOperand(
          0, builder.CreatePtrAdd(readableAddress(builder, member.reference), builder.getInt64(member.offset)));
      load->moveBefore(builder.GetInsertPoint());
      hasChanged = true;
    }
  }
  return hasChanged;
}

} // namespace

llvm::PreservedAnalyses HoistLoadsPass::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  auto& loops = analyses.getResult<llvm::LoopAnalysis>(function);
  auto& dominators = analyses.getResult<llvm::DominatorTreeAnalysis>(function);
  auto& aliases = analyses.getResult<llvm::AAManager>(function);
  bool hasChanged = false;
  auto outermostFirst = loops.getLoopsInPreorder();
  for (llvm::Loop* loop : llvm::reverse(outermostFirst)) hasChanged |= hoistFrom(*loop, loops, dominators, aliases);
  if (!hasChanged) return llvm::PreservedAnalyses::all();
  return llvm::PreservedAnalyses::allInSet<llvm::CFGAnalyses>();
}

} // namespace jaot::codegen
