#include "codegen/optimize/SinkAllocations.h"

#include "codegen/ir/IrContract.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace jaot::codegen {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// Each exit stores every field, so this bounds the growth of the code. It is an estimate.
constexpr size_t kMostStoresAtExits = 200;

/// The calls of the interpreter after which the function only returns, by their blocks.
using FinalExits = llvm::DenseMap<BasicBlock*, llvm::CallInst*>;

FinalExits findFinalExits(llvm::Module& module) {
  FinalExits exits;
  if (llvm::Function* resume = declared(module, Entrypoint::resumeInInterpreter))
    for (llvm::User* user : resume->users())
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user); call && call->hasFnAttr(kFinalExitAttribute))
        exits[call->getParent()] = call;
  return exits;
}

class Candidate {
public:
  Candidate(llvm::CallBase& allocation, const FinalExits& exits) : allocation_(allocation), exits_(exits) {}

  bool escapesOnlyAtExits() {
    for (llvm::User* user : allocation_.users()) {
      auto* instruction = llvm::cast<Instruction>(user);
      if (llvm::isa<llvm::AddrSpaceCastInst>(instruction)) {
        if (!addAccesses(instruction, 0)) return false;
      } else if (isCallOf(*instruction, Operation::HoldLocal) || isCallOf(*instruction, Operation::Freeze) ||
                 isCallOf(*instruction, Operation::IsWithdrawnFor)) {
        markers_.push_back(instruction);
      } else if (!addEscape(instruction)) {
        return false;
      }
    }
    return !allocation_.use_empty() && escapes_.size() * fields_.size() <= kMostStoresAtExits && fieldsAreDisjoint() &&
           llvm::none_of(accesses_, [&](const Access& access) { return followsEscape(access.instruction); });
  }

  /// Leaves the allocation unused, and the fields in allocas.
  void replace(llvm::SmallVectorImpl<llvm::AllocaInst*>& variables) {
    BasicBlock& entry = allocation_.getFunction()->getEntryBlock();
    for (auto& [offset, field] : fields_) {
      field.variable = variables.emplace_back(llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(field.type));
      llvm::IRBuilder<>(&allocation_).CreateStore(llvm::Constant::getNullValue(field.type), field.variable);
    }
    for (auto [instruction, offset] : accesses_) {
      llvm::IRBuilder<> builder(instruction);
      Field& field = fields_[offset];
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(instruction))
        builder.CreateStore(store->getValueOperand(), field.variable);
      else
        instruction->replaceAllUsesWith(builder.CreateLoad(field.type, field.variable));
      instruction->eraseFromParent();
    }
    for (Instruction* marker : markers_) {
      // A class that the code names was loaded before the code's assumptions were confirmed.
      if (!marker->getType()->isVoidTy()) marker->replaceAllUsesWith(llvm::ConstantInt::getFalse(marker->getContext()));
      marker->eraseFromParent();
    }
    for (auto [block, first] : escapes_) rematerializeBefore(first);
    for (Instruction* address : llvm::reverse(addresses_)) address->eraseFromParent();
  }

private:
  struct Field {
    llvm::Type* type = nullptr;
    llvm::AllocaInst* variable = nullptr;
  };
  struct Access {
    Instruction* instruction;
    uint64_t offset;
  };

  const llvm::DataLayout& layout() const { return allocation_.getDataLayout(); }

  bool addAccesses(Instruction* address, uint64_t offset) {
    addresses_.push_back(address);
    return llvm::all_of(address->uses(), [&](llvm::Use& use) {
      auto* user = llvm::cast<Instruction>(use.getUser());
      if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user)) {
        llvm::APInt further(layout().getIndexTypeSizeInBits(element->getType()), 0);
        return element->accumulateConstantOffset(layout(), further) &&
               addAccesses(element, offset + further.getZExtValue());
      }
      if (llvm::getLoadStorePointerOperand(user) != address) return false;
      accesses_.push_back({user, offset});
      llvm::Type* type = llvm::getLoadStoreType(user);
      return fields_.try_emplace(offset, type).first->second.type == type;
    });
  }

  bool addEscape(Instruction* use) {
    llvm::CallInst* exit = exits_.lookup(use->getParent());
    if (!exit || !llvm::isa<llvm::StoreInst>(use) || use->getParent() == allocation_.getParent()) return false;
    // No call may come between, for it could see the object, or collect while the exit's slots are half filled.
    auto mayRunJava = [](Instruction& each) {
      return llvm::isa<llvm::CallBase>(each) && !isCallOf(each, Entrypoint::rematerialize) &&
             !isCallOf(each, Operation::ReleaseLocal);
    };
    if (!use->comesBefore(exit) || std::any_of(use->getIterator(), exit->getIterator(), mayRunJava)) return false;
    Instruction*& first = escapes_[use->getParent()];
    if (!first || use->comesBefore(first)) first = use;
    return true;
  }

  bool followsEscape(Instruction* instruction) const {
    Instruction* first = escapes_.lookup(instruction->getParent());
    return first && first->comesBefore(instruction);
  }

  bool fieldsAreDisjoint() const {
    uint64_t end = 0;
    for (const auto& [offset, field] : fields_) {
      if (offset < end) return false;
      end = offset + layout().getTypeStoreSize(field.type);
    }
    return end <= llvm::cast<llvm::ConstantInt>(allocation_.getArgOperand(1))->getZExtValue();
  }

  void rematerializeBefore(Instruction* first) {
    BasicBlock* block = first->getParent();
    llvm::CallInst* exit = exits_.lookup(block);
    llvm::IRBuilder<> builder(first);
    llvm::CallInst* object = builder.CreateCall(entrypointIn(*block->getModule(), Entrypoint::rematerialize),
                                                allocation_.getArgOperand(0), allocation_.getName());
    object->setDebugLoc(exit->getDebugLoc());
    object->setCannotMerge();
    Value* base = builder.CreateAddrSpaceCast(object, builder.getPtrTy());
    for (const auto& [offset, field] : fields_) {
      if (offset == offsetof(Object, klass)) continue;
      Value* address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
      builder
          .CreateAlignedStore(builder.CreateLoad(field.type, field.variable), address,
                              llvm::Align(layout().getTypeStoreSize(field.type)))
          ->setAtomic(llvm::AtomicOrdering::Unordered);
    }
    // The first store may publish it.
    builder.CreateFence(llvm::AtomicOrdering::Release);
    allocation_.replaceUsesWithIf(object, [&](llvm::Use& use) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(use.getUser());
      return store && store->getParent() == block;
    });
    fillSlotsLast(*exit);
  }

  /// The collector does not read the exit's slots, so no allocation may come after they are filled.
  static void fillSlotsLast(llvm::CallInst& exit) {
    llvm::SmallVector<Instruction*> stores;
    for (Instruction* at = exit.getPrevNode(); at; at = at->getPrevNode()) {
      if (isCallOf(*at, Entrypoint::resumeInInterpreter) || isCallOf(*at, Entrypoint::allocateMultiArray)) break;
      auto* store = llvm::dyn_cast<llvm::StoreInst>(at);
      if (store && llvm::getUnderlyingObject(store->getPointerOperand()) == exit.getArgOperand(0))
        stores.push_back(store);
    }
    for (Instruction* store : llvm::reverse(stores)) store->moveBefore(exit.getIterator());
  }

  llvm::CallBase& allocation_;
  const FinalExits& exits_;
  std::map<uint64_t, Field> fields_;
  llvm::SmallVector<Access> accesses_;
  llvm::SmallVector<Instruction*> addresses_, markers_;
  /// For each exit's block, the first store of the object.
  llvm::MapVector<BasicBlock*, Instruction*> escapes_;
};

} // namespace

llvm::PreservedAnalyses SinkAllocationsPass::run(llvm::Function& function, llvm::FunctionAnalysisManager& analyses) {
  llvm::Function* allocator = declared(*function.getParent(), Operation::NewInstance);
  if (!allocator) return llvm::PreservedAnalyses::all();
  FinalExits exits = findFinalExits(*function.getParent());

  bool hasChanged = false;
  // An object that only a replaced one pointed to gets its turn in the next round.
  for (bool isProgressing = true; isProgressing; hasChanged |= isProgressing) {
    isProgressing = false;
    for (llvm::User* allocation : allocator->users()) {
      Candidate candidate(*llvm::cast<llvm::CallBase>(allocation), exits);
      if (!candidate.escapesOnlyAtExits()) continue;
      llvm::SmallVector<llvm::AllocaInst*> variables;
      candidate.replace(variables);
      llvm::PromoteMemToReg(variables, analyses.getResult<llvm::DominatorTreeAnalysis>(function));
      isProgressing = true;
    }
  }
  if (!hasChanged) return llvm::PreservedAnalyses::all();
  llvm::PreservedAnalyses kept;
  kept.preserveSet<llvm::CFGAnalyses>();
  return kept;
}

} // namespace jaot::codegen
