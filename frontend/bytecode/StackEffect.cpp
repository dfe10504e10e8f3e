#include "frontend/bytecode/StackEffect.h"

namespace jaot {
namespace {

constexpr SlotKind kindOfLetter(char letter) {
  switch (letter) {
  case 'J': return SlotKind::Long;
  case 'F': return SlotKind::Float;
  case 'D': return SlotKind::Double;
  case 'A':
  case 'L': return SlotKind::Reference;
  case 'R': return SlotKind::ReturnAddress;
  case 'V':
  case '*': return SlotKind::Unusable;
  default: return SlotKind::Int;
  }
}

/// The part of each effect that no operand decides.
constexpr auto kFixedEffects = [] {
  std::array<StackEffect, kOpcodeCount> effects;
  for (unsigned opcode = 0; opcode < kOpcodeCount; opcode++) {
    const OpcodeInfo& info = OpcodeInfo::kTable[opcode];
    for (char letter : info.pops) effects[opcode].poppedSlots += (letter != '*') + isTwoSlots(kindOfLetter(letter));
    if (!info.pushes.empty() && !info.is(OpcodeInfo::kShuffles)) effects[opcode].pushed = kindOfLetter(info.pushes[0]);
  }
  return effects;
}();

SlotKind kindOfConstant(const ConstantPool& pool, unsigned index) {
  switch (pool.tag(index)) {
  case ConstantTag::Integer: return SlotKind::Int;
  case ConstantTag::Float: return SlotKind::Float;
  case ConstantTag::Long: return SlotKind::Long;
  case ConstantTag::Double: return SlotKind::Double;
  case ConstantTag::Class:
  case ConstantTag::String:
  case ConstantTag::MethodHandle:
  case ConstantTag::MethodType: return SlotKind::Reference;
  case ConstantTag::Dynamic: return slotKindOf(basicTypeOf(pool.member(index).descriptor));
  default: return SlotKind::Unusable;
  }
}

} // namespace

SlotKind slotKindOf(BasicType type) { return kindOfLetter(static_cast<char>(type)); }

std::optional<StackEffect> stackEffect(const ConstantPool& pool, const Instruction& instruction) {
  using enum Opcode;
  Opcode opcode = instruction.opcode;
  StackEffect effect = kFixedEffects[static_cast<uint8_t>(opcode)];
  if (opcode >= ldc && opcode <= ldc2_w) {
    effect.pushed = kindOfConstant(pool, instruction.index);
    if (effect.pushed == SlotKind::Unusable) return {};
  } else if (opcode >= getstatic && opcode <= putfield) {
    if (pool.tag(instruction.index) != ConstantTag::Fieldref) return {};
    BasicType type = basicTypeOf(pool.member(instruction.index).descriptor);
    if (opcode == getstatic || opcode == getfield)
      effect.pushed = slotKindOf(type);
    else
      effect.poppedSlots += slotCount(type);
  } else if (instruction.is(OpcodeInfo::kInvokes)) {
    ConstantTag tag = pool.tag(instruction.index);
    if (tag != ConstantTag::Methodref && tag != ConstantTag::InterfaceMethodref && tag != ConstantTag::InvokeDynamic)
      return {};
    std::string_view result = forEachParameter(pool.member(instruction.index).descriptor, [&](std::string_view type) {
      effect.poppedSlots += slotCount(basicTypeOf(type));
    });
    effect.pushed = slotKindOf(basicTypeOf(result));
  } else if (opcode == multianewarray) {
    effect.poppedSlots = instruction.value;
  }
  return effect;
}

} // namespace jaot
