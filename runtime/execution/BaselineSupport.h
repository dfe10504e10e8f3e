// The entrypoints that only baseline code calls. Each finds the method and the instruction from its caller's address.
#pragma once

#include "runtime/base/Result.h"
#include "runtime/model/Object.h"

namespace jaot::baselineSupport {

/// The prologue has found the stack's limit passed, or the method's budget spent.
void noteIfBudgetSpent();
/// The budget is spent at a loop's header. Gives 1 if other code has taken the locals and finished the method. They are
/// null where the frame cannot move.
Result<int32_t> overflowAtLoop(Slot* locals, Slot* result);

/// Resolves the instruction and carries it out, given the first operand that it pops. For an invoke it only gives the
/// address of the Method to call, and stores a call site's appendix above the arguments.
Result<Slot> executeUnlinked(Slot* operands);

/// The offset of the handler for an exception, or -1. A catch type that fails to resolve replaces the exception.
Result<int32_t> findHandler(Slot* exception);

/// Has the interpreter finish the frame, and release its lock. Only debuggable code does this.
Result<Slot> leaveForInterpreter(const Slot* locals, const Slot* operands, uint32_t depth);

} // namespace jaot::baselineSupport
