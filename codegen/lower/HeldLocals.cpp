// A held local gets a cell of the frame, which the collector always reads. That takes no register.
#include "codegen/lower/Lowering.h"

namespace jaot::codegen {

void expandHeldLocals(Unit& unit) {
  auto callsOf = [&](Operation operation) {
    llvm::SmallVector<llvm::CallBase*> calls;
    if (llvm::Function* declaration = unit.declared(operation))
      for (llvm::User* user : declaration->users()) calls.push_back(llvm::cast<llvm::CallBase>(user));
    return calls;
  };
  llvm::IRBuilder<> builder(unit.context);
  llvm::SmallDenseMap<llvm::Value*, llvm::AllocaInst*> cells;
  for (llvm::CallBase* hold : callsOf(Operation::HoldLocal)) {
    llvm::AllocaInst*& cell = cells[hold->getArgOperand(0)];
    if (!cell) {
      builder.SetInsertPoint(unit.function->getEntryBlock().begin());
      cell = builder.CreateAlloca(builder.getInt32Ty(), nullptr, "held");
      builder.CreateStore(builder.getInt32(0), cell, /*isVolatile=*/true);
    }
    builder.SetInsertPoint(hold);
    builder.CreateStore(builder.CreatePtrToInt(hold->getArgOperand(1), builder.getInt32Ty()), cell,
                        /*isVolatile=*/true);
  }
  for (llvm::CallBase* release : callsOf(Operation::ReleaseLocal)) {
    builder.SetInsertPoint(release);
    llvm::AllocaInst* cell = cells.lookup(release->getArgOperand(0));
    llvm::Value* held = builder.getInt32(0);
    if (cell && !release->use_empty()) held = builder.CreateLoad(builder.getInt32Ty(), cell);
    release->replaceAllUsesWith(held);
    if (cell) builder.CreateStore(builder.getInt32(0), cell, /*isVolatile=*/true);
  }
  for (Operation operation : {Operation::HoldLocal, Operation::ReleaseLocal})
    for (llvm::CallBase* call : callsOf(operation)) call->eraseFromParent();
}

} // namespace jaot::codegen
