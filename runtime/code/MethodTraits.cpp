#include "runtime/code/MethodTraits.h"

#include "frontend/Instruction.h"

namespace jaot {

MethodTraits traitsOf(const Method* method) {
  MethodTraits traits;
  const ConstantPool& pool = method->holder->pool;
  for (unsigned bci = 0; bci < method->code.length;) {
    Instruction instruction = decode(method->code, bci);
    if (instruction.length == 0) break;
    instruction.forEachTarget([&](unsigned target) { traits.hasLoops |= target <= bci; });
    if (instruction.is(OpcodeInfo::kInvokes) && pool.tag(instruction.index) == ConstantTag::Methodref &&
        pool.member(instruction.index).name == "gc") {
      std::string_view holder = pool.memberClass(instruction.index);
      traits.callsCollector |= holder == "java/lang/System" || holder == "java/lang/Runtime";
    }
    bci = instruction.next();
  }
  return traits;
}

} // namespace jaot
