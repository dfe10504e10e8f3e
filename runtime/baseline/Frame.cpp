#include "runtime/baseline/Frame.h"

#include <algorithm>

namespace jaot::baseline {

namespace {

uint64_t bitOfLocal(unsigned index) { return index < 64 ? uint64_t{1} << index : 0; }

} // namespace

// The further operand slot is for a call site's appendix, or an exception on its way out.
Frame::Frame(Assembler& assembler, const Method* method)
    : assembler_(assembler), localBase_(-kSlotBytes * slotsToLocals(method)),
      operandBase_(localBase_ - kSlotBytes * (method->code().maxStack + 1)),
      operandSlots_(method->code().maxStack + 1) {
  operands_.reserve(operandSlots_);
}

uint32_t Frame::bytes() const { return slotBytes() + Assembler::outgoingBytes(operandSlots_); }

Address Frame::local(unsigned index, BasicType type) const {
  return Address::inFrame(localBase_ + kSlotBytes * static_cast<int32_t>(index + isWide(type)));
}

Address Frame::operandSlot(unsigned depth) const {
  return Address::inFrame(operandBase_ + kSlotBytes * static_cast<int32_t>(depth));
}

void Frame::reset(unsigned depth) {
  operands_.clear();
  onStack_ = reserved_ = 0;
  // A flushed slot has all its bits set, so it may be copied without knowing its type.
  for (unsigned slot = 0; slot < depth; ++slot) operands_.push_back(Operand::at(operandSlot(slot), /*isWide=*/true));
}

void Frame::push(Operand operand, BasicType type) {
  operand.isWide = isWide(type);
  if (operand.isWide) operands_.emplace_back();
  operands_.push_back(operand);
  onStack_ |= maskOf(operand);
}

Operand Frame::pop(BasicType type) {
  Operand operand = operands_.back();
  drop(slotCount(type));
  reserved_ |= maskOf(operand);
  operand.isWide = isWide(type);
  return operand;
}

void Frame::drop(unsigned slots) {
  for (; slots > 0; --slots, operands_.pop_back()) onStack_ &= ~maskOf(operands_.back());
}

void Frame::shuffle(const OpcodeInfo& info) {
  size_t count = info.pops.size();
  if (info.pushes.empty()) return drop(count);
  std::array<Operand, 4> popped;
  for (size_t index = count; index-- > 0; drop(1)) reserved_ |= maskOf(popped[index] = operands_.back());
  // An operand that changes places must leave its slot, which another one will be flushed to.
  if (!info.pushes.starts_with(info.pops))
    for (Operand& operand : std::span(popped).first(count))
      if (operand.kind == Operand::Kind::InMemory && operand.address.offset < localBase_)
        operand = Operand::in(load(operand), operand.isWide);

  std::array<Operand, 6> pushed;
  unsigned taken = 0;
  for (size_t index = 0; index < info.pushes.size(); ++index) {
    Operand& operand = pushed[index] = popped[info.pushes[index] - 'a'];
    if (taken & maskOf(operand)) {
      Register copy = reserve();
      assembler_.move(copy, operand);
      operand.where = copy;
    }
    taken |= maskOf(operand);
  }
  operands_.insert(operands_.end(), pushed.begin(), pushed.begin() + info.pushes.size());
  onStack_ |= taken;
}

Register Frame::reserve() {
  constexpr unsigned kAll = (1U << kRegisterCount) - 1;
  // The deepest operand will be needed last.
  for (unsigned slot = 0; (onStack_ | reserved_) == kAll; ++slot)
    if (operands_.at(slot).isInRegister()) flush(slot);
  auto name = static_cast<uint8_t>(std::countr_one(onStack_ | reserved_));
  reserved_ |= 1U << name;
  return Register{name};
}

Register Frame::load(const Operand& operand) {
  Register target = reuse(operand);
  assembler_.move(target, operand);
  return target;
}

void Frame::flush(unsigned depth) {
  Operand& operand = operands_[depth];
  Address slot = operandSlot(depth);
  if (operand.kind == Operand::Kind::None || operand.isAt(slot)) return;
  assembler_.storeSlot(slot, operand);
  onStack_ &= ~maskOf(operand);
  operand.kind = Operand::Kind::InMemory;
  operand.address = slot;
}

void Frame::flush() {
  for (unsigned slot = 0; slot < depth(); ++slot) flush(slot);
}

void Frame::pushLocal(unsigned index, BasicType type) {
  Operand operand = Operand::at(local(index, type));
  operand.isNonNull = type == BasicType::Reference && (nonNullLocals & bitOfLocal(index));
  push(operand, type);
}

void Frame::popToLocal(unsigned index, BasicType type) {
  Operand value = pop(type);
  flushCopiesOf(index, type);
  assembler_.store(local(index, type), value, type);
  nonNullLocals = value.isNonNull ? nonNullLocals | bitOfLocal(index) : nonNullLocals & ~bitOfLocal(index);
}

void Frame::learnNonNull(const Operand& operand) {
  if (operand.kind == Operand::Kind::InMemory && operand.address.offset >= localBase_)
    nonNullLocals |= bitOfLocal((operand.address.offset - localBase_) / kSlotBytes);
}

void Frame::flushCopiesOf(unsigned index, BasicType type) {
  for (unsigned slot = 0; slot < depth(); ++slot)
    if (operands_[slot].isAt(local(index, type))) flush(slot);
}

} // namespace jaot::baseline
