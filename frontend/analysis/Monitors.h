// Which monitorenter instructions are in force at a point of a method, for thread dumps.
#pragma once

#include "frontend/bytecode/Instruction.h"

namespace jaot {

struct MonitorEntry {
  // These two are known where the code has the shape that compilers give a synchronized block.

  /// The local that keeps the object until it is unlocked.
  std::optional<unsigned> local;
  /// What pushed the object; else a nop.
  Instruction source;
};

/// Outermost first, before the instruction at `bci`. Where paths disagree, it follows one of them.
std::vector<MonitorEntry> monitorsHeldAt(const Code& code, unsigned bci);

} // namespace jaot
