#include "runtime/model/MethodTraits.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/model/Class.h"

namespace jaot {

bool hasLoops(const Method* method) {
  bool found = false;
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    instruction.forEachTarget([&](unsigned target) { found |= target <= instruction.bci; });
  });
  return found;
}

} // namespace jaot
