// A baseline frame, and where its operands are at the instruction being compiled.
//
// Below the frame pointer lie the lock of a synchronized method, the locals and the operand stack. The last two are
// arrays of Slots as the interpreter has them. A local is always in its slot. An operand may instead be a constant, in
// a register, or still in the local that it was loaded from, until the stack is flushed.
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/baseline/Assembler.h"
#include "runtime/model/Method.h"

namespace jaot::baseline {

class Frame {
public:
  Frame(Assembler& assembler, const Method* method);

  /// From the frame pointer down to local 0.
  static int32_t slotsToLocals(const Method* method) { return method->isSynchronized() + method->code().maxLocals; }
  /// Of the slots, and of the whole frame.
  uint32_t slotBytes() const { return -operandBase_; }
  uint32_t bytes() const;
  Address lock() const { return Address::inFrame(-kSlotBytes); }
  /// A long or double is in the upper of its two slots.
  Address local(unsigned index, BasicType type = BasicType::Int) const;
  Address operandSlot(unsigned depth) const;

  unsigned depth() const { return operands_.size(); }
  /// Starts a block, with so many slots flushed.
  void reset(unsigned depth);
  /// Frees the registers that are not on the stack.
  void startInstruction() { reserved_ = 0; }

  void push(Operand operand, BasicType type = BasicType::Int);
  /// Its register stays reserved until the instruction ends.
  Operand pop(BasicType type = BasicType::Int);
  void drop(unsigned slots);
  /// It is valid only until another register is reserved.
  const Operand& peek(unsigned slotsAbove = 0) const { return operands_[depth() - 1 - slotsAbove]; }
  void shuffle(const OpcodeInfo& info);

  /// A register for the rest of the instruction. Operands may be flushed for it.
  Register reserve();
  /// The register of a popped operand, which the caller may change.
  Register load(const Operand& operand);
  /// A register for a result that is written after the operand has been read.
  Register reuse(const Operand& operand) { return operand.isInRegister() ? operand.where : reserve(); }

  /// Puts each operand in its slot, as calls and the ends of blocks need.
  void flush();
  void pushLocal(unsigned index, BasicType type);
  void popToLocal(unsigned index, BasicType type);
  /// Remembers that of the local that the operand is in, if it is in one.
  void learnNonNull(const Operand& operand);
  /// A bit for each of the first locals that is known not to be null. `reset` leaves it alone.
  uint64_t nonNullLocals = 0;
  /// Before a local is written.
  void flushCopiesOf(unsigned index, BasicType type);

private:
  static constexpr int32_t kSlotBytes = sizeof(Slot);

  static unsigned maskOf(const Operand& operand) {
    return operand.isInRegister() ? 1U << static_cast<unsigned>(operand.where) : 0;
  }
  void flush(unsigned depth);

  Assembler& assembler_;
  int32_t localBase_, operandBase_;
  unsigned operandSlots_;
  std::vector<Operand> operands_;
  /// A bit for each Register.
  unsigned onStack_ = 0, reserved_ = 0;
};

} // namespace jaot::baseline
