// Calls from saved code straight to other saved code, which read neither the callee's Method nor its entry.
//
// Saved code is never written at run time, so the calls cannot be undone when a callee gets other code. Instead each
// piece has a gate in front of it, which tests a flag and then goes through `Method::entry` after all.
#pragma once

#include "runtime/code/CompiledCode.h"

namespace jaot::directCalls {

/// Writes the gate of code that is to be saved, in the room that was left before its start.
void addGate(CompiledCode* code);
/// Tells of an operand in such code that may be the entry that a call goes through.
void noteOperand(uintptr_t address);
/// Makes the noted calls direct, where their targets have saved code by now.
void bind();

} // namespace jaot::directCalls
