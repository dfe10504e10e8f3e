// Allocation and copying, as instructions.
#include "codegen/lower/Lowering.h"
#include "runtime/heap/Blocks.h"
#include "runtime/threads/Thread.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace jaot::codegen {
namespace {

/// The translator stores a new object's header only to tell LLVM what is there.
void eraseHeaderStores(llvm::CallBase& allocation) {
  llvm::SmallVector<llvm::Value*> addresses{&allocation};
  llvm::SmallVector<llvm::StoreInst*, 2> stores;
  while (!addresses.empty()) {
    llvm::Value* address = addresses.pop_back_val();
    for (llvm::User* user : address->users()) {
      llvm::APInt offset(64, 0);
      auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
      bool isLength =
          element && isCallOf(allocation, Operation::NewArray) && llvm::isa<llvm::AddrSpaceCastInst>(address) &&
          element->accumulateConstantOffset(allocation.getDataLayout(), offset) && offset == offsetof(Array, length);
      if (isLength || llvm::isa<llvm::AddrSpaceCastInst>(user))
        addresses.push_back(user);
      else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user); store && store->getPointerOperand() == address)
        stores.push_back(store);
    }
  }
  for (llvm::StoreInst* store : stores) store->eraseFromParent();
}

/// Puts a call of the runtime's allocator in the operation's place.
llvm::CallBase* callAllocator(Unit& unit, llvm::CallBase& allocation, llvm::Value* length) {
  llvm::IRBuilder<> builder(&allocation);
  llvm::SmallVector<llvm::Value*, 2> arguments{allocation.getArgOperand(0)};
  if (length) arguments.push_back(length);
  llvm::Function* allocator = unit.entrypoint(length ? Entrypoint::allocateArray : Entrypoint::allocateInstance);
  llvm::CallBase* call = nullptr;
  if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&allocation))
    call = builder.CreateInvoke(allocator, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
  else
    call = builder.CreateCall(allocator, arguments);
  call->setCannotMerge();
  allocation.replaceAllUsesWith(call);
  allocation.eraseFromParent();
  return call;
}

/// The next buffer usually follows this one. Zeroing it would wait for memory, unless it has come in meanwhile.
void prefetchNextBuffer(llvm::IRBuilder<>& builder, llvm::Value* top) {
  constexpr unsigned kRead = 0, kSecondLevel = 2, kData = 1;
  builder.CreateIntrinsic(llvm::Intrinsic::prefetch, builder.getPtrTy(),
                          {builder.CreatePtrAdd(top, builder.getInt64(heap::kBlockSize)), builder.getInt32(kRead),
                           builder.getInt32(kSecondLevel), builder.getInt32(kData)});
}

void expandAllocation(Unit& unit, llvm::CallBase& allocation, llvm::Value* length) {
  llvm::Value *klass = allocation.getArgOperand(0), *size = allocation.getArgOperand(1);
  bool lacksBarriers = allocation.hasFnAttr(kNoBarriersAttribute);
  eraseHeaderStores(allocation);
  llvm::CallBase* slowObject = callAllocator(unit, allocation, length);

  llvm::BasicBlock* test = slowObject->getParent();
  llvm::BasicBlock* slow = test->splitBasicBlock(slowObject, "allocate.slow");
  llvm::BasicBlock* done = splitAfter(slowObject);
  auto* fast = llvm::BasicBlock::Create(unit.context, "allocate", unit.function, slow);

  test->getTerminator()->eraseFromParent();
  llvm::IRBuilder<> builder(test);
  builder.SetCurrentDebugLocation(slowObject->getDebugLoc());
  llvm::Constant* topField = unit.threadField(offsetof(Thread, allocationTop));
  llvm::Value* top = builder.CreateLoad(builder.getPtrTy(), topField, "top");
  llvm::Value* end = builder.CreateLoad(builder.getPtrTy(), unit.threadField(offsetof(Thread, allocationEnd)), "end");
  llvm::Value* newTop = builder.CreatePtrAdd(top, size);
  builder.CreateCondBr(builder.CreateICmpULE(newTop, end), fast, slow,
                       llvm::MDBuilder(unit.context).createLikelyBranchWeights());

  builder.SetInsertPoint(fast);
  builder.CreateStore(newTop, topField);
  if (unit.request.tier == Tier::Hot) prefetchNextBuffer(builder, top);
  builder.CreateStore(builder.CreatePtrToInt(klass, builder.getInt32Ty()), top);
  if (length) builder.CreateStore(length, builder.CreatePtrAdd(top, builder.getInt64(offsetof(Array, length))));
  llvm::Value* bits = builder.CreateLShr(builder.CreatePtrToInt(top, builder.getInt64Ty()), referenceShift);
  llvm::Value* fastObject =
      builder.CreateIntToPtr(builder.CreateTrunc(bits, builder.getInt32Ty()), unit.referenceType());
  builder.CreateBr(done);

  builder.SetInsertPoint(done, done->begin());
  builder.SetCurrentDebugLocation(slowObject->getDebugLoc());
  llvm::PHINode* object = builder.CreatePHI(unit.referenceType(), 2, "new");
  slowObject->replaceAllUsesWith(object);
  object->addIncoming(fastObject, fast);
  object->addIncoming(slowObject, slow);
  if (!lacksBarriers) return;
  builder.SetInsertPoint(splitAfter(slowObject)->begin());
  builder.SetCurrentDebugLocation(withRole(slowObject->getDebugLoc(), Role::WriteBarrier));
  markCardsOf(builder, slowObject, llvm::cast<llvm::ConstantInt>(size)->getZExtValue());
}

/// LLVM takes the C library to be absent, and would make a loop that copies single bytes.
void callCopier(Unit& unit, llvm::MemTransferInst& copy) {
  llvm::IRBuilder<> builder(&copy);
  builder.CreateCall(
      unit.entrypoint(Entrypoint::copyBytes),
      {copy.getRawDest(), copy.getRawSource(), builder.CreateZExt(copy.getLength(), builder.getInt64Ty())});
  copy.eraseFromParent();
}

} // namespace

void expandFreezes(Unit& unit) {
  llvm::Function* freeze = unit.declared(Operation::Freeze);
  while (freeze && !freeze->use_empty())
    llvm::ReplaceInstWithInst(llvm::cast<llvm::Instruction>(freeze->user_back()),
                              new llvm::FenceInst(unit.context, llvm::AtomicOrdering::Release));
}

void expandOperations(Unit& unit) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(unit.function)))
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) callCopier(unit, *copy);
  for (Operation operation : {Operation::NewInstance, Operation::NewArray, Operation::KeepAlive}) {
    llvm::Function* declaration = unit.declared(operation);
    while (declaration && !declaration->use_empty()) {
      auto& call = *llvm::cast<llvm::CallBase>(declaration->user_back());
      if (operation == Operation::KeepAlive) {
        llvm::IRBuilder<> builder(&call);
        keepAlive(builder, builder.CreatePtrToInt(call.getArgOperand(0), builder.getInt32Ty()));
        call.eraseFromParent();
      } else {
        expandAllocation(unit, call, operation == Operation::NewArray ? call.getArgOperand(2) : nullptr);
      }
    }
  }
}

} // namespace jaot::codegen
