// Labels, moves and branches.
#include "runtime/baseline/x86_64/Emitter.h"

namespace jaot::baseline {

using namespace x86::regs;

Assembler::Emitter::Emitter(bool isListed) {
  code.init(asmjit::Environment::host());
  code.setErrorHandler(this);
  if (isListed) code.setLogger(&listing);
  listing.setFlags(asmjit::FormatFlags::kNone);
  code.attach(&out);
}

void Assembler::Emitter::handleError(asmjit::Error /*code*/, const char* message, asmjit::BaseEmitter* /*origin*/) {
  if (error.empty()) error = message;
}

x86::Mem Assembler::Emitter::memory(Address address, uint32_t bytes, Register temporary) {
  x86::Gp holder = machineRegister(address.holder, true);
  switch (address.base) {
  case Address::Base::Frame: return x86::ptr(rbp, address.offset, bytes);
  case Address::Base::Thread: {
    x86::Mem field = x86::ptr_abs(address.offset, bytes);
    field.setSegment(gs);
    return field;
  }
  case Address::Base::Absolute: return x86::ptr_abs(address.offset, bytes);
  case Address::Base::Pointer: return x86::ptr(holder, address.offset, bytes);
  case Address::Base::Reference: {
    constexpr unsigned kLargestScale = 3;
    if (referenceShift <= kLargestScale) return x86::ptr_abs(address.offset, holder, referenceShift, bytes);
    x86::Gp scaled = machineRegister(temporary, true);
    out.lea(scaled, x86::ptr_abs(0, holder, referenceShift - kLargestScale));
    return x86::ptr_abs(address.offset, scaled, kLargestScale, bytes);
  }
  case Address::Base::Element:
    out.lea(rax, memory(Address::inObject(address.holder, address.offset), 0));
    return x86::ptr(rax, machineRegister(address.index, true), address.shift, 0, bytes);
  }
}

asmjit::Operand Assembler::Emitter::source(const Operand& value, bool isWide, Register temporary) {
  if (value.isInRegister()) return machineRegister(value.where, isWide);
  if (!value.isConstant()) return memory(value.address, isWide ? 8 : 4, temporary);
  if (std::in_range<int32_t>(value.value)) return asmjit::Imm(value.value);
  return inRegister(value, temporary);
}

x86::Gp Assembler::Emitter::inRegister(const Operand& value, Register temporary) {
  if (!value.isInRegister()) move(temporary, value);
  return machineRegister(value.isInRegister() ? value.where : temporary, value.isWide);
}

void Assembler::Emitter::move(Register target, const Operand& value) {
  x86::Gp place = machineRegister(target, value.isWide);
  if (value.isConstant())
    out.mov(place, value.value);
  else if (!value.isInRegister() || value.where != target)
    out.emit(x86::Inst::kIdMov, place, source(value, value.isWide, target));
}

Assembler::Assembler(bool isListed) : emitter_(std::make_unique<Emitter>(isListed)) {}
Assembler::~Assembler() = default;

Label Assembler::newLabel() { return Label{emitter_->out.newLabel().id()}; }
void Assembler::bind(Label label) { emitter_->out.bind(machineLabel(label)); }
uint32_t Assembler::offset() const { return emitter_->out.offset(); }
uint32_t Assembler::offsetOf(Label label) const { return emitter_->code.labelOffset(machineLabel(label)); }

void Assembler::move(Register target, const Operand& value) { emitter_->move(target, value); }

void Assembler::loadAddress(Register target, Address address) {
  emitter_->out.lea(machineRegister(target, true), emitter_->memory(address, 0));
}

void Assembler::load(Register target, Address address, BasicType type) {
  unsigned shift = sizeShift(type);
  bool isSigned = type == BasicType::Byte || type == BasicType::Short;
  auto instruction = shift >= 2 ? x86::Inst::kIdMov : isSigned ? x86::Inst::kIdMovsx : x86::Inst::kIdMovzx;
  emitter_->out.emit(instruction, machineRegister(target, isWide(type)), emitter_->memory(address, 1 << shift));
}

void Assembler::store(Address address, const Operand& value, BasicType type) {
  uint32_t bytes = 1 << sizeShift(type);
  if (value.isConstant() && std::in_range<int32_t>(value.value)) {
    int64_t low = bytes == 1   ? static_cast<int8_t>(value.value)
                  : bytes == 2 ? static_cast<int16_t>(value.value)
                               : value.value;
    emitter_->out.mov(emitter_->memory(address, bytes), low);
    return;
  }
  x86::Gp whole = emitter_->inRegister(value, kRdx);
  x86::Gp part = bytes == 1   ? x86::Gp(whole.r8())
                 : bytes == 2 ? x86::Gp(whole.r16())
                 : bytes == 4 ? x86::Gp(whole.r32())
                              : x86::Gp(whole.r64());
  emitter_->out.mov(emitter_->memory(address, bytes), part);
}

void Assembler::storeSlot(Address address, const Operand& value) {
  if (value.isConstant() && !value.isWide)
    store(address, Operand::wideConstant(static_cast<uint32_t>(value.value)), BasicType::Long);
  else
    store(address, value, BasicType::Long);
}

void Assembler::markCard(Address address) {
  x86::Assembler& out = emitter_->out;
  out.lea(rax, emitter_->memory(address, 0));
  out.shr(rax, kCardShift);
  // A displacement is signed, so the base of a wide heap's table is added apart.
  bool isNear = std::in_range<int32_t>(cardTableBase);
  if (!isNear) out.add(eax, static_cast<int32_t>(cardTableBase));
  out.mov(x86::byte_ptr(rax, isNear ? static_cast<int32_t>(cardTableBase) : 0), kDirtyCard);
}

/// The processor lets only a load pass an earlier store.
void Assembler::fence(Fence fence) {
  if (fence == Fence::Full) emitter_->out.lock().add(x86::dword_ptr(rsp, -8), 0);
}

void Assembler::addTo(Address address, int32_t amount) { emitter_->out.add(emitter_->memory(address, 4), amount); }

void Assembler::countSaturating(Address address) {
  x86::Assembler& out = emitter_->out;
  out.mov(eax, emitter_->memory(address, 4));
  out.add(eax, 1);
  out.sbb(eax, 0);
  out.mov(emitter_->memory(address, 4), eax);
}

void Assembler::subtractAndBranchIfNegative(Address address, int32_t amount, Label label) {
  emitter_->out.sub(emitter_->memory(address, 4), amount);
  emitter_->out.js(machineLabel(label));
}

void Assembler::jump(Label label) { emitter_->out.jmp(machineLabel(label)); }

void Assembler::branch(Condition condition, const Operand& left, const Operand& right, Label label) {
  using enum x86::CondCode;
  constexpr x86::CondCode kCodes[] = {kE, kNE, kL, kGE, kG, kLE, kAE, kB};
  x86::Assembler& out = emitter_->out;
  if (left.isInRegister() && right.isConstant() && right.value == 0) {
    x86::Gp value = machineRegister(left.where, left.isWide);
    out.test(value, value);
  } else {
    bool canStayInMemory = left.kind == Operand::Kind::InMemory && right.kind != Operand::Kind::InMemory;
    asmjit::Operand first =
        canStayInMemory ? emitter_->source(left, left.isWide, kRax) : emitter_->inRegister(left, kRax);
    out.emit(x86::Inst::kIdCmp, first, emitter_->source(right, left.isWide));
  }
  out.j(kCodes[static_cast<unsigned>(condition)], machineLabel(label));
}

void Assembler::jumpThrough(Register index, std::span<const Label> table) {
  x86::Assembler& out = emitter_->out;
  asmjit::Label start = out.newLabel();
  emitter_->tables.push_back({start, {table.begin(), table.end()}});
  out.lea(rax, x86::ptr(start));
  out.movsxd(rdx, x86::dword_ptr(rax, machineRegister(index, true), 2));
  out.add(rax, rdx);
  out.jmp(rax);
}

Checked<uint32_t> Assembler::finish() {
  x86::Assembler& out = emitter_->out;
  for (const auto& [leaf, label] : emitter_->savingStubs) emitter_->emitSavingStub(leaf, label);
  // With both labels bound, a distance needs no relocation.
  for (const auto& [start, targets] : emitter_->tables) {
    out.align(asmjit::AlignMode::kData, sizeof(int32_t));
    out.bind(start);
    for (Label target : targets) out.embedLabelDelta(machineLabel(target), start, sizeof(int32_t));
  }
  if (!emitter_->error.empty()) return Error{emitter_->error};
  ASSERT(!emitter_->code.hasUnresolvedLinks() && emitter_->code.relocEntries().empty());
  return offset();
}

void Assembler::copyTo(char* writable, uintptr_t address) const {
  std::memcpy(writable, emitter_->out.bufferData(), offset());
  for (uint32_t operand : callOperands()) {
    uint32_t target = 0;
    std::memcpy(&target, writable + operand, sizeof target);
    target -= address + operand + sizeof target;
    std::memcpy(writable + operand, &target, sizeof target);
  }
}

std::span<const uint32_t> Assembler::callOperands() const { return emitter_->callOperands; }

std::string Assembler::takeListing() {
  std::string text(emitter_->listing.data(), emitter_->listing.dataSize());
  emitter_->listing.clear();
  return text;
}

} // namespace jaot::baseline
