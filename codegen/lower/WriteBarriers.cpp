// A store of a reference marks its slot's card. An object from the thread's buffer is young until the next safepoint,
// so stores into it need no mark before then. One that the runtime makes may be old, and has its cards marked at once.
#include "codegen/lower/Lowering.h"
#include "runtime/heap/Shape.h"

#include <llvm/IR/InstIterator.h>

namespace jaot::codegen {
namespace {

/// The slot that an instruction may store a reference other than null in, if that is in the heap.
llvm::Value* writtenSlot(llvm::Instruction& instruction) {
  llvm::Value *slot = nullptr, *value = nullptr;
  if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
    slot = store->getPointerOperand(), value = store->getValueOperand();
  else if (auto* exchange = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction))
    slot = exchange->getPointerOperand(), value = exchange->getNewValOperand();
  else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    slot = update->getPointerOperand(), value = update->getValOperand();
  if (!slot || !isReference(value) || llvm::isa<llvm::ConstantPointerNull>(value)) return nullptr;
  bool isOutsideHeap = slot->getType()->getPointerAddressSpace() == kThreadSpace ||
                       llvm::isa<llvm::AllocaInst>(slot->stripInBoundsOffsets());
  return isOutsideHeap ? nullptr : slot;
}

void markCard(llvm::IRBuilder<>& builder, llvm::Value* slot) {
  llvm::Value* card = builder.CreateLShr(builder.CreatePtrToInt(slot, builder.getInt64Ty()), kCardShift, "card");
  builder.CreateStore(
      builder.getInt8(kDirtyCard),
      builder.CreatePtrAdd(builder.CreateIntToPtr(card, builder.getPtrTy()), builder.getInt64(cardTableBase)));
}

/// The allocation that made the slot's object, if that is no larger than a card.
llvm::CallBase* smallAllocationOf(llvm::Value* slot) {
  auto* call = llvm::dyn_cast<llvm::CallBase>(slot->stripInBoundsOffsets());
  if (!call || !(isCallOf(*call, Operation::NewInstance) || isCallOf(*call, Operation::NewArray))) return nullptr;
  auto* size = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(1));
  return size && size->getZExtValue() <= heap::kCardSize ? call : nullptr;
}

/// The allocation dominates the store.
bool followsWithoutSafepoint(llvm::Instruction& store, const llvm::CallBase& allocation) {
  BlockSet seen;
  for (llvm::SmallVector<llvm::Instruction*> work{&store}; !work.empty();) {
    llvm::Instruction* at = work.pop_back_val();
    llvm::BasicBlock* block = at->getParent();
    while (at && !isSafepoint(*at)) at = at->getPrevNode();
    if (at && at != &allocation) return false;
    if (at) continue;
    for (llvm::BasicBlock* from : llvm::predecessors(block))
      if (seen.insert(from).second) work.push_back(from->getTerminator());
  }
  return true;
}

} // namespace

void markCardsOf(llvm::IRBuilder<>& builder, llvm::Value* object, uint64_t size) {
  llvm::Value* start = builder.CreateAddrSpaceCast(object, builder.getPtrTy());
  uint64_t firstSlot = sizeof(Object), lastWord = size - heap::kWordSize;
  markCard(builder, builder.CreatePtrAdd(start, builder.getInt64(firstSlot)));
  if (lastWord > firstSlot) markCard(builder, builder.CreatePtrAdd(start, builder.getInt64(lastWord)));
}

void insertWriteBarriers(Unit& unit) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(unit.function))) {
    llvm::Value* slot = writtenSlot(instruction);
    if (!slot) continue;
    // Marks at the allocation take more room than those that they replace, which only hot code earns back.
    llvm::CallBase* allocation = unit.request.tier == Tier::Hot ? smallAllocationOf(slot) : nullptr;
    if (allocation && followsWithoutSafepoint(instruction, *allocation)) {
      allocation->addFnAttr(llvm::Attribute::get(unit.context, kNoBarriersAttribute));
    } else {
      llvm::IRBuilder<> builder(instruction.getNextNode());
      builder.SetCurrentDebugLocation(withRole(instruction.getDebugLoc(), Role::WriteBarrier));
      markCard(builder, slot);
    }
  }
}

} // namespace jaot::codegen
