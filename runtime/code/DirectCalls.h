// Calls straight to a method's code, which read neither the callee's Method nor its entry.
//
// A call cannot be changed at the moment when its callee gets other code: saved code is never written at run time, and
// the JIT's only while the world is stopped. So each piece has a gate in front of it, which tests a flag and then goes
// through `Method::entry` after all.
#pragma once

#include "runtime/code/CompiledCode.h"

namespace jaot::directCalls {

/// Writes the code's gate, in the room that was left before its start. The caller holds `placementLock`.
void addGate(CompiledCode* code);
/// Allocates the flags of the next gates now, so that they lie among the metadata that is being made.
void reserveFlags();
/// Tells of an operand in new code, at this offset, that may be the entry that a call goes through.
void noteOperand(CompiledCode* code, size_t offset);
/// Tells that a method's entry now leads to other code.
void noteNewEntry(const Method* method);

/// Makes each noted call direct if its target's code has a gate, and otherwise indirect. No other thread may be running
/// Java code.
void bind();
/// For unloading, which calls `bind` before it lets any code run.
void forget(FunctionRef<bool(const void*)> isDeadMethod, FunctionRef<bool(const void*)> isFreedCode);

} // namespace jaot::directCalls
