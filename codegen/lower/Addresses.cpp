// Turns the casts of references into shifts.
//
// The optimiser shares one cast among all accesses to an object, and hoists the addresses of fields out of loops. The
// reference, its address and those of its fields would then each take a register or a spill slot. But an addressing
// mode can shift and add by itself, so each block works out a field's address anew, from the one value that stays live:
// the reference, extended with zeros. Accesses with an index keep the shared address.
#include "codegen/lower/Lowering.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/NoFolder.h>
#include <llvm/Transforms/Utils/Local.h>

namespace jaot::codegen {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

class Addresses {
public:
  explicit Addresses(llvm::Function& function) : function_(function), builder_(function.getContext()) {}

  Checked<> expand() {
    llvm::SmallVector<llvm::AddrSpaceCastInst*, 32> casts;
    for (Instruction& instruction : llvm::instructions(function_))
      if (auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction)) casts.push_back(cast);
    if (!llvm::all_of(casts, [](llvm::AddrSpaceCastInst* cast) { return isReference(cast->getPointerOperand()); }))
      return Error{"an address is cast to a reference"};

    llvm::SmallVector<llvm::WeakTrackingVH, 32> replaced;
    for (BasicBlock& block : function_) localize(block, replaced);
    for (llvm::AddrSpaceCastInst* cast : casts) {
      Value* address = addressOf(cast->getPointerOperand(), *cast);
      address->takeName(cast);
      cast->replaceAllUsesWith(address);
      cast->eraseFromParent();
      replaced.emplace_back(address);
    }
    for (auto [reference, extended] : extended_) useInOtherBlocks(*reference, *extended);
    llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(replaced);
    return {};
  }

private:
  void localize(BasicBlock& block, llvm::SmallVectorImpl<llvm::WeakTrackingVH>& replaced) {
    llvm::SmallDenseMap<Value*, Value*> starts;
    for (Instruction& instruction : block) {
      // The last of these is for a card.
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst, llvm::AtomicCmpXchgInst, llvm::PtrToIntInst>(instruction))
        continue;
      llvm::Use& address = instruction.getOperandUse(llvm::isa<llvm::StoreInst>(instruction) ? 1 : 0);
      llvm::APInt offset(64, 0);
      Value* base = address;
      for (llvm::GetElementPtrInst* step = nullptr; (step = llvm::dyn_cast<llvm::GetElementPtrInst>(base)) &&
                                                    step->accumulateConstantOffset(function_.getDataLayout(), offset);)
        base = step->getPointerOperand();
      auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(base);
      if (!cast || cast->getParent() == &block) continue;
      Value*& start = starts[cast->getPointerOperand()];
      if (!start) start = addressOf(cast->getPointerOperand(), instruction);
      builder_.SetInsertPoint(&instruction);
      replaced.emplace_back(address.get());
      address.set(offset.isZero() ? start : builder_.CreatePtrAdd(start, builder_.getInt(offset)));
    }
  }

  Value* extend(Value* reference) {
    return builder_.CreateZExt(builder_.CreatePtrToInt(reference, builder_.getInt32Ty()), builder_.getInt64Ty());
  }

  Value* addressOf(Value* reference, Instruction& user) {
    auto* definition = llvm::dyn_cast<Instruction>(reference);
    if (definition && !extended_.contains(definition)) {
      // Beside a load it costs nothing.
      builder_.SetInsertPoint(llvm::isa<llvm::PHINode>(definition) ? definition->getParent()->getFirstInsertionPt()
                                                                   : std::next(definition->getIterator()));
      builder_.SetCurrentDebugLocation(definition->getDebugLoc());
      extended_[definition] = extend(definition);
    }
    builder_.SetInsertPoint(&user);
    Value* bits = definition ? extended_[definition] : extend(reference);
    return builder_.CreateIntToPtr(builder_.CreateShl(bits, referenceShift), builder_.getPtrTy());
  }

  /// The lower half of a register needs no instruction.
  void useInOtherBlocks(Instruction& reference, Value& extended) {
    llvm::SmallDenseMap<BasicBlock*, Value*> copies;
    for (llvm::Use& use : llvm::make_early_inc_range(reference.uses())) {
      auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
      BasicBlock* block = phi ? phi->getIncomingBlock(use) : llvm::cast<Instruction>(use.getUser())->getParent();
      if (block == reference.getParent()) continue;
      Value*& copy = copies[block];
      builder_.SetInsertPoint(block->getFirstInsertionPt());
      if (!copy)
        copy = builder_.CreateIntToPtr(builder_.CreateTrunc(&extended, builder_.getInt32Ty()), reference.getType());
      use.set(copy);
    }
  }

  llvm::Function& function_;
  llvm::IRBuilder<llvm::NoFolder> builder_;
  llvm::MapVector<Instruction*, Value*> extended_;
};

} // namespace

Checked<> expandAddresses(Unit& unit) { return Addresses(*unit.function).expand(); }

} // namespace jaot::codegen
