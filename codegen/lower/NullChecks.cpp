// Implicit null checks. A test whose exception leaves the function becomes an access to the object, which faults if the
// reference is null. Explicit ones make up about a quarter of all basic blocks, and LLVM's time goes by blocks.
//
// A test whose exception has a landing pad stays, since only a call can lead to one.
#include "codegen/lower/Lowering.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace jaot::codegen {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// The name of the alias scope that marks such an access, before its location's line. Unlike a location, a scope stays
/// with the access when that is folded into another instruction. No access excludes it, so it changes no aliasing.
constexpr llvm::StringLiteral kScopePrefix = "null check, line ";

struct NullTest {
  Value* reference;
  BasicBlock* ifNotNull;
};

std::optional<NullTest> testThatLeadsTo(const BasicBlock* thrower, BasicBlock* block) {
  using namespace llvm::PatternMatch;
  Value* reference = nullptr;
  llvm::CmpPredicate relation;
  BasicBlock *ifEqual = nullptr, *otherwise = nullptr;
  if (!match(block->getTerminator(), m_Br(m_ICmp(relation, m_Value(reference), m_Zero()), ifEqual, otherwise)))
    return std::nullopt;
  if (!isReference(reference) || llvm::isa<llvm::Constant>(reference) || !llvm::ICmpInst::isEquality(relation))
    return std::nullopt;
  if (relation == llvm::ICmpInst::ICMP_NE) std::swap(ifEqual, otherwise);
  return ifEqual == thrower && otherwise != thrower ? std::optional(NullTest{reference, otherwise}) : std::nullopt;
}

/// Whether this is one plain access to the reference's object, within the page at address 0 if there is none.
bool canCheck(Instruction& access, const Value* reference) {
  auto* load = llvm::dyn_cast<llvm::LoadInst>(&access);
  auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
  if (!(load && load->isUnordered()) && !(store && store->isUnordered())) return false;
  if (llvm::getLoadStoreType(&access)->isVectorTy()) return false;
  llvm::APInt offset(64, 0);
  Value* base = llvm::getLoadStorePointerOperand(&access);
  for (llvm::GetElementPtrInst* step = nullptr; (step = llvm::dyn_cast<llvm::GetElementPtrInst>(base)) &&
                                                step->accumulateConstantOffset(access.getDataLayout(), offset);)
    base = step->getPointerOperand();
  auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(base);
  return cast && cast->getPointerOperand() == reference && offset.ult(kPageSize);
}

/// The first thing of any consequence that follows the test, if it can stand in for that.
Instruction* accessAfter(NullTest test) {
  if (!test.ifNotNull->getSinglePredecessor()) return nullptr;
  auto first = llvm::find_if(*test.ifNotNull, [](const Instruction& instruction) {
    return instruction.mayReadOrWriteMemory() || !llvm::isSafeToSpeculativelyExecute(&instruction);
  });
  return canCheck(*first, test.reference) ? &*first : nullptr;
}

/// Being volatile, the access stays after all that came before it. The fence, which is no instruction, does the same
/// for what follows.
void markAsCheck(Instruction& access, const llvm::DebugLoc& location) {
  // The code generator drops the scope of an atomic access.
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&access)) {
    load->setAtomic(llvm::AtomicOrdering::NotAtomic);
    load->setVolatile(true);
  } else {
    llvm::cast<llvm::StoreInst>(access).setAtomic(llvm::AtomicOrdering::NotAtomic);
    llvm::cast<llvm::StoreInst>(access).setVolatile(true);
  }
  llvm::MDBuilder metadata(access.getContext());
  llvm::MDNode* scope = metadata.createAliasScope(concat(kScopePrefix.data(), location.getLine()),
                                                  metadata.createAliasScopeDomain("null checks"));
  access.setMetadata(llvm::LLVMContext::MD_alias_scope, llvm::MDNode::get(access.getContext(), scope));
  llvm::IRBuilder<>(access.getNextNode())
      .CreateFence(llvm::AtomicOrdering::SequentiallyConsistent, llvm::SyncScope::SingleThread);
}

void replaceTest(BasicBlock* block, NullTest test, const llvm::DebugLoc& location) {
  auto* branch = llvm::cast<llvm::BranchInst>(block->getTerminator());
  llvm::IRBuilder<> builder(branch);
  Instruction* access = accessAfter(test);
  if (!access)
    access = builder.CreateLoad(builder.getInt32Ty(), builder.CreateAddrSpaceCast(test.reference, builder.getPtrTy()));
  markAsCheck(*access, location);
  Value* condition = branch->getCondition();
  builder.CreateBr(test.ifNotNull)->copyMetadata(*branch, llvm::LLVMContext::MD_loop);
  branch->eraseFromParent();
  llvm::RecursivelyDeleteTriviallyDeadInstructions(condition);
  llvm::MergeBlockIntoPredecessor(test.ifNotNull);
}

} // namespace

void makeNullChecksImplicit(Unit& unit) {
  llvm::SmallVector<llvm::CallInst*, 32> throws;
  for (BasicBlock& block : *unit.function)
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(&block.front());
        call && isCallOf(*call, Entrypoint::throwNullPointer) && call->getDebugLoc() &&
        llvm::isa<llvm::UnreachableInst>(call->getNextNode()))
      throws.push_back(call);
  for (llvm::CallInst* call : throws) {
    BasicBlock* thrower = call->getParent();
    while (!llvm::pred_empty(thrower)) {
      BasicBlock* block = *llvm::pred_begin(thrower);
      std::optional<NullTest> test = testThatLeadsTo(thrower, block);
      if (!test) break;
      replaceTest(block, *test, call->getDebugLoc());
    }
    if (llvm::pred_empty(thrower) && !thrower->isEntryBlock()) thrower->eraseFromParent();
  }
}

std::optional<unsigned> lineOfNullCheck(const llvm::MDNode* aliasScopes) {
  if (!aliasScopes) return std::nullopt;
  auto* name = llvm::dyn_cast<llvm::MDString>(llvm::cast<llvm::MDNode>(aliasScopes->getOperand(0))->getOperand(0));
  llvm::StringRef text = name ? name->getString() : "";
  unsigned line = 0;
  return text.consume_front(kScopePrefix) && !text.getAsInteger(10, line) ? std::optional(line) : std::nullopt;
}

} // namespace jaot::codegen
