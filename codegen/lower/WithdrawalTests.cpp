// Turns the tests for withdrawal into loads of the code's flag. A withdrawal is complete only when every thread has
// passed a safepoint, so a test is needed only where one has come since the last test.
#include "codegen/lower/Lowering.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/Local.h>

namespace jaot::codegen {
namespace {

/// Keeps the search linear in the number of tests. It is an estimate of the longest run of blocks between two calls.
constexpr unsigned kMostSearchedBlocks = 64;

class WithdrawalTests {
public:
  explicit WithdrawalTests(Unit& unit) : unit_(unit) {
    for (Operation operation : {Operation::IsWithdrawn, Operation::IsWithdrawnFor})
      if (llvm::Function* declaration = unit.declared(operation))
        for (llvm::User* call : declaration->users()) tests_.insert(llvm::cast<llvm::Instruction>(call));
  }

  void expand() {
    auto redundant = llvm::filter_to_vector(tests_, [&](llvm::Instruction* test) { return isRedundant(test); });
    for (llvm::Instruction* test : redundant) test->replaceAllUsesWith(llvm::ConstantInt::getFalse(unit_.context));
    for (llvm::Instruction* test : tests_) {
      if (!test->use_empty()) test->replaceAllUsesWith(loadFlag(llvm::cast<llvm::CallBase>(*test)));
      test->eraseFromParent();
    }
    if (!redundant.empty()) llvm::removeUnreachableBlocks(*unit_.function);
  }

private:
  static bool hasSafepoint(llvm::BasicBlock::iterator first, llvm::BasicBlock::iterator end) {
    return std::any_of(first, end, isSafepoint);
  }

  /// Whether the edge is taken only after a test has found the code valid, with no safepoint since.
  bool followsTest(llvm::BasicBlock* from, const llvm::BasicBlock* to) const {
    auto* branch = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
    if (!branch || !branch->isConditional() || branch->getSuccessor(0) == to) return false;
    auto* test = llvm::dyn_cast<llvm::Instruction>(branch->getCondition());
    return test && tests_.contains(test) && test->getParent() == from &&
           !hasSafepoint(test->getIterator(), from->end());
  }

  bool isRedundant(llvm::Instruction* test) const {
    if (hasSafepoint(test->getParent()->begin(), test->getIterator())) return false;
    BlockSet seen;
    for (llvm::SmallVector<llvm::BasicBlock*> work{test->getParent()}; !work.empty();) {
      llvm::BasicBlock* block = work.pop_back_val();
      // A call that has loaded the method's entry has as good as tested. On-stack replacement finds its code otherwise.
      if (block->isEntryBlock() && unit_.request.osrBci != kWholeMethod) return false;
      for (llvm::BasicBlock* from : llvm::predecessors(block)) {
        if (followsTest(from, block) || !seen.insert(from).second) continue;
        if (seen.size() > kMostSearchedBlocks || hasSafepoint(from->begin(), from->end())) return false;
        work.push_back(from);
      }
    }
    return true;
  }

  llvm::Value* loadFlag(llvm::CallBase& test) {
    llvm::IRBuilder<> builder(&test);
    builder.SetCurrentDebugLocation(withRole(test.getDebugLoc(), Role::WithdrawalTest));
    // The object must be in hand before the flag is read.
    if (test.arg_size()) keepAlive(builder, builder.CreatePtrToInt(test.getArgOperand(0), builder.getInt32Ty()));
    if (unit_.isStressed()) {
      builder.SetCurrentDebugLocation(locationNear(unit_, *test.getParent()));
      builder.CreateCall(unit_.entrypoint(Entrypoint::stressWithdrawal))->setCannotMerge();
    }
    llvm::GlobalVariable* flag = unit_.module.getOrInsertGlobal(kWithdrawnFlagSymbol, builder.getInt8Ty());
    flag->setDSOLocal(true);
    return builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), flag, /*isVolatile=*/true, "withdrawn"));
  }

  Unit& unit_;
  llvm::SmallSetVector<llvm::Instruction*, 8> tests_;
};

} // namespace

void expandWithdrawalTests(Unit& unit) { WithdrawalTests(unit).expand(); }

} // namespace jaot::codegen
