// Frames and calls, in the C convention.
#include "runtime/arch/Registers.h"
#include "runtime/baseline/x86_64/Emitter.h"
#include "runtime/model/Method.h"
#include "runtime/threads/Thread.h"

#include <algorithm>

namespace jaot::baseline {
namespace {

using namespace x86::regs;

constexpr Register kArgumentRegisters[kIntegerArgumentRegisters] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};

/// Hands out the places of a call's arguments, in order.
class Convention {
public:
  enum class Place : uint8_t { Integer, Vector, Stack };

  /// The kind of place, and its number among those.
  std::pair<Place, unsigned> next(bool isFloating) {
    if (isFloating && vectors_ < kFloatingArgumentRegisters) return {Place::Vector, vectors_++};
    if (!isFloating && integers_ < kIntegerArgumentRegisters) return {Place::Integer, integers_++};
    return {Place::Stack, words_++};
  }

private:
  unsigned integers_ = 0, vectors_ = 0, words_ = 0;
};

bool reads(const Operand& value, Register name) {
  if (value.isInRegister()) return value.where == name;
  return value.kind == Operand::Kind::InMemory && value.address.base >= Address::Base::Pointer &&
         value.address.holder == name;
}

} // namespace

void Assembler::enterFrame(uint32_t bytes) {
  x86::Assembler& out = emitter_->out;
  out.push(rbp);
  out.mov(rbp, rsp);
  out.sub(rsp, alignUp(bytes, 16));
}

void Assembler::branchIfBelowStackLimit(Label label) {
  emitter_->out.cmp(rsp, emitter_->memory(Address::inThread(offsetof(Thread, stackLimit)), 8));
  emitter_->out.jb(machineLabel(label));
}

void Assembler::receiveArguments(std::span<const BasicType> types, FunctionRef<Address(size_t)> placeOf) {
  x86::Assembler& out = emitter_->out;
  Convention convention;
  for (size_t index = 0; index < types.size(); ++index) {
    bool wide = isWide(types[index]);
    x86::Mem target = emitter_->memory(placeOf(index), wide ? 8 : 4);
    auto [place, number] = convention.next(isFloating(types[index]));
    if (place == Convention::Place::Vector) {
      out.emit(wide ? x86::Inst::kIdMovq : x86::Inst::kIdMovd, target, x86::xmm(number));
    } else if (place == Convention::Place::Integer) {
      out.mov(target, machineRegister(kArgumentRegisters[number], wide));
    } else {
      Address passed = Address::inFrame(static_cast<int32_t>(sizeof(FrameLink) + number * sizeof(Slot)));
      out.mov(target, emitter_->inRegister(Operand::at(passed, wide), kRax));
    }
  }
}

void Assembler::receiveSlots(Address first, unsigned count) {
  if (count == 0) return;
  x86::Assembler& out = emitter_->out;
  asmjit::Label again = out.newLabel();
  out.mov(ecx, count - 1);
  out.bind(again);
  out.mov(rax, x86::qword_ptr(rdi, rcx, 3));
  out.mov(x86::qword_ptr(rdi, rcx, 3), 0);
  out.mov(x86::qword_ptr(rbp, rcx, 3, first.offset), rax);
  out.dec(ecx);
  out.jns(again);
}

void Assembler::leaveFrame(const Operand& result, BasicType type) {
  if (type != BasicType::Void) move(kRax, result);
  if (isFloating(type)) emitter_->moveToVector(xmm0, Operand::in(kRax, isWide(type)));
  emitter_->out.leave();
  emitter_->out.ret();
}

uint32_t Assembler::outgoingBytes(unsigned arguments) {
  return (std::max(arguments, kIntegerArgumentRegisters) - kIntegerArgumentRegisters) * sizeof(Slot);
}

/// Each move reads one register at most. So when all that are left block each other they form cycles, and one
/// temporary opens one of those for good.
void Assembler::Emitter::moveAtOnce(std::span<Move> moves) {
  while (!moves.empty()) {
    auto isFree = [&](const Move& candidate) {
      return std::ranges::none_of(
          moves, [&](const Move& other) { return &other != &candidate && reads(other.value, candidate.target); });
    };
    if (auto next = std::ranges::find_if(moves, isFree); next != moves.end()) {
      move(next->target, next->value);
      *next = moves.front();
      moves = moves.subspan(1);
    } else {
      move(kRax, moves[0].value);
      moves[0].value = Operand::in(kRax, moves[0].value.isWide);
    }
  }
}

void Assembler::Emitter::passArguments(std::span<const Argument> arguments, const Operand* method) {
  Move moves[kIntegerArgumentRegisters + 1];
  size_t count = 0;
  Convention convention;
  for (const auto& [value, isFloating] : arguments) {
    auto [place, number] = convention.next(isFloating);
    if (place == Convention::Place::Integer)
      moves[count++] = {kArgumentRegisters[number], value};
    else if (place == Convention::Place::Vector)
      moveToVector(x86::xmm(number), value);
    else
      out.mov(x86::qword_ptr(rsp, static_cast<int32_t>(number * sizeof(Slot))), inRegister(value, kRax).r64());
  }
  if (method) moves[count++] = {kR10, *method};
  moveAtOnce({moves, count});
}

/// asmjit would reserve a table entry for each call of an absolute address, in case it were far.
void Assembler::Emitter::callRelative(Bytes opcode, uintptr_t address) {
  out.embed(opcode.data(), opcode.size());
  callOperands.push_back(out.offset());
  out.embedUInt32(address);
}

void Assembler::Emitter::call(Entrypoint entrypoint) {
  if (code.logger()) {
    listing.logf("call jaot.%s\n", nameOf(entrypoint));
    return;
  }
  constexpr uint8_t kCall[] = {0xe8};
  callRelative(kCall, addressOf(entrypoint));
}

void Assembler::call(Entrypoint entrypoint, std::span<const Argument> arguments) {
  emitter_->passArguments(arguments, nullptr);
  emitter_->call(entrypoint);
}

void Assembler::callMethod(const Operand& method, std::span<const Argument> arguments) {
  emitter_->passArguments(arguments, &method);
  // The second form can be made a direct call.
  constexpr uint8_t kCallThroughWord[] = {0xff, 0x15};
  if (!method.isConstant() || emitter_->code.logger())
    emitter_->out.call(x86::qword_ptr(r10, offsetof(Method, entry)));
  else
    emitter_->callRelative(kCallThroughWord, method.value + offsetof(Method, entry));
}

void Assembler::takeResult(Register target, BasicType type) {
  if (isFloating(type))
    emitter_->moveFromVector(target, isWide(type));
  else
    move(target, Operand::in(kRax, isWide(type)));
}

Operand Assembler::callKeepingRegisters(Entrypoint leaf, std::initializer_list<Operand> arguments) {
  constexpr Register kTemporaries[] = {kRax, kRcx, kRdx};
  for (const Register* temporary = kTemporaries; const Operand& argument : arguments) move(*temporary++, argument);
  auto& stubs = emitter_->savingStubs;
  auto stub = std::ranges::find(stubs, leaf, &std::pair<Entrypoint, asmjit::Label>::first);
  emitter_->out.call(stub != stubs.end() ? stub->second : stubs.emplace_back(leaf, emitter_->out.newLabel()).second);
  return Operand::in(kRax);
}

void Assembler::Emitter::emitSavingStub(Entrypoint leaf, const asmjit::Label& label) {
  out.bind(label);
  for (uint8_t name = 0; name < kRegisterCount; ++name) out.push(machineRegister(Register{name}, true));
  // With the return address that makes an even number of words.
  out.push(rax);
  out.mov(edi, eax);
  out.mov(esi, ecx);
  call(leaf);
  out.pop(rcx);
  for (uint8_t name = kRegisterCount; name-- > 0;) out.pop(machineRegister(Register{name}, true));
  out.ret();
}

} // namespace jaot::baseline
