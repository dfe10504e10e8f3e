// What an instruction does to the operand stack, from Opcodes.def and the constant pool.
#pragma once

#include "frontend/bytecode/Instruction.h"

#include <array>

namespace jaot {

enum class SlotKind : uint8_t { Unusable, Int, Long, Float, Double, Reference, ReturnAddress };

constexpr bool isTwoSlots(SlotKind kind) { return kind == SlotKind::Long || kind == SlotKind::Double; }

/// Boolean, byte, char and short are Int; Void is Unusable.
SlotKind slotKindOf(BasicType type);

/// Appends one slot, or two of which the upper is Unusable.
inline void appendKind(std::vector<SlotKind>& slots, SlotKind kind) {
  slots.push_back(kind);
  if (isTwoSlots(kind)) slots.push_back(SlotKind::Unusable);
}

struct StackEffect {
  unsigned poppedSlots = 0;
  /// Unusable where nothing is pushed.
  SlotKind pushed = SlotKind::Unusable;

  unsigned pushedSlots() const { return pushed == SlotKind::Unusable ? 0 : 1 + isTwoSlots(pushed); }
};

/// For the pop, dup and swap family this gives only the slots that `shuffle` needs. Nothing is returned if the
/// operand is a constant of the wrong kind.
std::optional<StackEffect> stackEffect(const ConstantPool& pool, const Instruction& instruction);

/// Applies one of the pop, dup and swap family to a stack of slots, which must be deep enough.
template <class Slot> void shuffle(const OpcodeInfo& info, std::vector<Slot>& stack) {
  std::array<Slot, 4> popped{};
  for (size_t index = info.pops.size(); index-- > 0; stack.pop_back()) popped[index] = stack.back();
  for (char name : info.pushes) stack.push_back(popped[name - 'a']);
}

} // namespace jaot
