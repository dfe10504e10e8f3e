// The collector finds a compiled frame's objects by scanning it for anything that points into one. But LLVM may keep
// only `array + 4 * offset`, which points nowhere until a loop adds its index. So each access with a variable offset
// needs its object's address in a register at some point after the last safepoint before it. An empty asm statement
// demands that; llvm.fake.use would be hoisted out of loops.
#include "codegen/lower/Lowering.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InlineAsm.h>

namespace jaot::codegen {
namespace {

bool isAddress(const llvm::Value* value) {
  llvm::Type* type = value->getType()->getScalarType();
  return type->isPointerTy() && type->getPointerAddressSpace() == 0;
}

class KeepAlives {
public:
  explicit KeepAlives(llvm::Function& function) : function_(function), dominators_(function), loops_(dominators_) {}

  Checked<> insert() {
    for (llvm::BasicBlock& block : function_)
      if (llvm::any_of(block, isSafepoint))
        for (llvm::Loop* loop = loops_.getLoopFor(&block); loop; loop = loop->getParentLoop()) stopping_.insert(loop);
    for (llvm::BasicBlock& block : function_)
      if (dominators_.isReachableFromEntry(&block)) TRY(visit(block));
    return {};
  }

private:
  Checked<> visit(llvm::BasicBlock& block) {
    llvm::SmallPtrSet<llvm::Value*, 8> keptSinceSafepoint;
    for (llvm::Instruction& instruction : block) {
      if (!instruction.mayReadOrWriteMemory()) continue;
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call && call->isInlineAsm()) continue;
      for (llvm::Value* pointer : instruction.operand_values()) {
        if (!isAddress(pointer) || !mayLeaveItsObject(pointer)) continue;
        llvm::Value* base = baseOf(pointer);
        if (hasUnknownBase_) return Error{"a vector of addresses has no single base"};
        if (!llvm::isa<llvm::Constant>(base) && keptSinceSafepoint.insert(base).second) keep(base, instruction);
      }
      if (isSafepoint(instruction)) keptSinceSafepoint.clear();
    }
    return {};
  }

  /// A constant offset from an object that is accessed there is an interior pointer, which the collector accepts.
  static bool mayLeaveItsObject(llvm::Value* pointer) {
    while (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
      if (!step->hasAllConstantIndices()) return true;
      pointer = step->getPointerOperand();
    }
    return llvm::isa<llvm::PHINode, llvm::SelectInst, llvm::FreezeInst>(pointer) || pointer->getType()->isVectorTy();
  }

  llvm::Value* withoutOffsets(llvm::Value* pointer) {
    while (true) {
      if (llvm::isa<llvm::GetElementPtrInst, llvm::FreezeInst>(pointer))
        pointer = llvm::cast<llvm::Instruction>(pointer)->getOperand(0);
      else if (llvm::Value* element = pointer->getType()->isVectorTy() ? llvm::getSplatValue(pointer) : nullptr)
        pointer = element;
      else
        break;
    }
    if (!llvm::isa<llvm::Constant>(pointer))
      hasUnknownBase_ |= pointer->getType()->isVectorTy() || llvm::isa<llvm::ExtractElementInst>(pointer);
    return pointer;
  }

  /// The one value that all paths through phis and selects start from, or null if there are several.
  llvm::Value* soleOrigin(llvm::Value* pointer) {
    llvm::SmallSetVector<llvm::Value*, 8> seen;
    seen.insert(pointer);
    llvm::Value* origin = nullptr;
    for (size_t i = 0; i < seen.size(); ++i) {
      if (llvm::isa<llvm::PHINode, llvm::SelectInst>(seen[i])) {
        for (llvm::Value* operand : llvm::cast<llvm::User>(seen[i])->operand_values())
          if (isAddress(operand)) seen.insert(withoutOffsets(operand));
      } else if (std::exchange(origin, seen[i])) {
        return nullptr;
      }
    }
    return origin;
  }

  /// The start of the object, or a constant where the pointer is not into the heap or its object never moves.
  llvm::Value* baseOf(llvm::Value* pointer) {
    pointer = withoutOffsets(pointer);
    auto* none = llvm::ConstantPointerNull::get(llvm::PointerType::get(function_.getContext(), 0));
    if (hasUnknownBase_) return none;
    if (llvm::isa<llvm::AddrSpaceCastInst>(pointer)) return pointer;
    if (!llvm::isa<llvm::PHINode, llvm::SelectInst>(pointer)) return none;
    if (llvm::Value* base = bases_.lookup(pointer)) return base;
    if (llvm::Value* origin = soleOrigin(pointer)) {
      llvm::Value* base = baseOf(origin);
      return bases_[pointer] = base;
    }
    // The same choice is made among the bases.
    auto* choice = llvm::cast<llvm::Instruction>(pointer);
    llvm::Instruction* base = choice->clone();
    base->insertBefore(choice->getIterator());
    bases_[pointer] = base;
    for (llvm::Use& operand : base->operands())
      if (isAddress(operand)) operand.set(baseOf(operand));
    return base;
  }

  /// Loops without a safepoint need it only once, before they start.
  void keep(llvm::Value* base, llvm::Instruction& access) {
    llvm::Instruction* place = &access;
    for (llvm::Loop* loop = loops_.getLoopFor(access.getParent());
         loop && !stopping_.contains(loop) && loop->isLoopInvariant(base); loop = loop->getParentLoop()) {
      llvm::BasicBlock* before = loop->getLoopPredecessor();
      if (!before || isSafepoint(*before->getTerminator())) break;
      place = before->getTerminator();
    }
    if (!placed_.insert({place, base}).second) return;
    llvm::IRBuilder<> builder(place);
    keepAlive(builder, base);
  }

  llvm::Function& function_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::SmallPtrSet<llvm::Loop*, 8> stopping_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> bases_;
  llvm::DenseSet<std::pair<llvm::Instruction*, llvm::Value*>> placed_;
  bool hasUnknownBase_ = false;
};

} // namespace

void keepAlive(llvm::IRBuilder<>& builder, llvm::Value* value) {
  auto* type = llvm::FunctionType::get(builder.getVoidTy(), {value->getType()}, false);
  builder.CreateCall(llvm::InlineAsm::get(type, "", "r", /*hasSideEffects=*/true), {value})->setDoesNotThrow();
}

Checked<> insertKeepAlives(Unit& unit) { return KeepAlives(*unit.function).insert(); }

} // namespace jaot::codegen
