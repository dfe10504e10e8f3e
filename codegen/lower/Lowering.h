// The steps from the optimiser's IR to IR that LLVM can make correct machine code of. `lower` runs them in order.
#pragma once

#include "codegen/ir/IrContract.h"

namespace jaot::codegen {

/// It may replace `unit.function`.
Checked<> lower(Unit& unit);

/// Whether the collector may run, or the stack be walked, during this instruction.
bool isSafepoint(const llvm::Instruction& instruction);
/// Gives a new block that only the call leads to, when it returns.
llvm::BasicBlock* splitAfter(llvm::CallBase* call);

/// A position for a poll. Only stack traces taken by other threads see that, so a nearby one will do.
llvm::DebugLoc locationNear(Unit& unit, const llvm::BasicBlock& block);

using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 8>;
/// Makes counted loops run in strips of bounded length, with a block between strips that `poll` is given.
/// Returns the headers of the loops that then need no other poll.
BlockSet stripMineLoops(llvm::Function& function,
                        FunctionRef<void(llvm::BasicBlock& between, llvm::BasicBlock& header)> poll);

void markColdPaths(Unit& unit);
void makeNullChecksImplicit(Unit& unit);
/// Given the alias scopes of an access that checks for null, the line of the check's location.
std::optional<unsigned> lineOfNullCheck(const llvm::MDNode* aliasScopes);

void insertStackCheck(Unit& unit);
void insertPolls(Unit& unit);
void expandWithdrawalTests(Unit& unit);
void expandHeldLocals(Unit& unit);
void expandFreezes(Unit& unit);
void insertWriteBarriers(Unit& unit);
Checked<> insertKeepAlives(Unit& unit);
void expandOperations(Unit& unit);
void expandReferences(Unit& unit);
Checked<> expandAddresses(Unit& unit);

/// Marks an allocation whose first stores have no write barrier. If the runtime makes the object, it needs
/// `markCardsOf`.
constexpr const char* kNoBarriersAttribute = "jaot-no-barriers";
/// For an object that is no larger than a card.
void markCardsOf(llvm::IRBuilder<>& builder, llvm::Value* object, uint64_t size);

/// Makes `value` be in a register at the builder's place.
void keepAlive(llvm::IRBuilder<>& builder, llvm::Value* value);

} // namespace jaot::codegen
