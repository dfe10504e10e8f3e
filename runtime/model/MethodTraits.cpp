#include "runtime/model/MethodTraits.h"

#include "frontend/bytecode/Instruction.h"
#include "runtime/model/Class.h"

namespace jaot {

MethodTraits traitsOf(const Method* method) {
  MethodTraits traits;
  const ConstantPool& pool = method->holder->pool;
  forEachInstruction(method->code(), [&](const Instruction& instruction) {
    instruction.forEachTarget([&](unsigned target) { traits.hasLoops |= target <= instruction.bci; });
    if (instruction.opcode == Opcode::getstatic && pool.tag(instruction.index) == ConstantTag::Fieldref)
      traits.readsStaticMethodHandle |= pool.member(instruction.index).descriptor == "Ljava/lang/invoke/MethodHandle;";
  });
  return traits;
}

} // namespace jaot
