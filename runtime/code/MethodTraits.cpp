#include "runtime/code/MethodTraits.h"

#include "frontend/Instruction.h"
#include "runtime/classes/Loading.h"

namespace jaot {

MethodTraits traitsOf(const Method* method) {
  MethodTraits traits;
  const ConstantPool& pool = method->holder->pool;
  forEachInstruction(method->code, [&](const Instruction& instruction) {
    instruction.forEachTarget([&](unsigned target) { traits.hasLoops |= target <= instruction.bci; });
    if (instruction.opcode == Opcode::getstatic && pool.tag(instruction.index) == ConstantTag::Fieldref)
      traits.readsStaticMethodHandle |= pool.member(instruction.index).descriptor == "Ljava/lang/invoke/MethodHandle;";
    if (instruction.is(OpcodeInfo::kInvokes) && pool.tag(instruction.index) == ConstantTag::Methodref &&
        pool.member(instruction.index).name == "gc") {
      std::string_view holder = pool.memberClass(instruction.index);
      traits.callsCollector |= holder == "java/lang/System" || holder == "java/lang/Runtime";
    }
  });
  return traits;
}

bool leadsToCollector(const Method* method) {
  const Class* holder = method->holder;
  bool leadsThere = traitsOf(method).callsCollector;
  if (holder->loader->isBoot()) return leadsThere;
  forEachInstruction(method->code, [&](const Instruction& instruction) {
    if (leadsThere || !instruction.is(OpcodeInfo::kInvokes) || instruction.opcode == Opcode::invokedynamic) return;
    const Class* named = findLoadedClass(holder->loader, holder->pool.memberClass(instruction.index));
    if (!named || named->loader->isBoot()) return;
    NameAndType member = holder->pool.member(instruction.index);
    const Method* helper = named->findMethod(member.name, member.descriptor);
    leadsThere = helper && traitsOf(helper).callsCollector;
  });
  return leadsThere;
}

} // namespace jaot
