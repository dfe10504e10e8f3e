// Breakpoints, steps, watches and exceptions. The interpreter reports them, and compiled code leaves to it the methods
// that are concerned. See docs/tools.md.
#pragma once

#include "runtime/tools/agents/Functions.h"

namespace jaot::jvmti::debugger {

/// Before the program runs: keeps all its frames readable from now on.
void start();

/// Observes the interpreter for as long as anything needs that. The caller holds `environmentLock`.
void updateObserver();
/// After a change of watches: has just the methods that must be interpreted marked so.
void updateAllClasses();
/// Clears the class's breakpoints, as the specification says.
void noteRedefined(Class* klass);

} // namespace jaot::jvmti::debugger
