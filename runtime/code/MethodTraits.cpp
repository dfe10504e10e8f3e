#include "runtime/code/MethodTraits.h"

#include "frontend/Instruction.h"

namespace jaot {

MethodTraits traitsOf(const Method* method) {
  MethodTraits traits;
  const ConstantPool& pool = method->holder->pool;
  forEachInstruction(method->code, [&](const Instruction& instruction) {
    instruction.forEachTarget([&](unsigned target) { traits.hasLoops |= target <= instruction.bci; });
    if (instruction.is(OpcodeInfo::kInvokes) && pool.tag(instruction.index) == ConstantTag::Methodref &&
        pool.member(instruction.index).name == "gc") {
      std::string_view holder = pool.memberClass(instruction.index);
      traits.callsCollector |= holder == "java/lang/System" || holder == "java/lang/Runtime";
    }
  });
  return traits;
}

} // namespace jaot
