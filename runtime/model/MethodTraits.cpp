#include "runtime/model/MethodTraits.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/model/Class.h"

namespace jaot {

MethodTraits traitsOf(const Method* method) {
  MethodTraits traits;
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    instruction.forEachTarget([&](unsigned target) { traits.hasLoops |= target <= instruction.bci; });
  });
  return traits;
}

} // namespace jaot
