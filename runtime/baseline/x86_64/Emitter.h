// rax, rcx, rdx, xmm0 and xmm1 are the assembler's own: division and shifts need the first three.
#pragma once

#include "runtime/baseline/Assembler.h"

#include <asmjit/x86.h>

namespace jaot::baseline {

namespace x86 = asmjit::x86;

/// Past the Registers that hold operands.
constexpr Register kRax{kRegisterCount}, kRcx{kRegisterCount + 1}, kRdx{kRegisterCount + 2};
constexpr Register kRdi{0}, kRsi{1}, kR8{2}, kR9{3}, kR10{4};

inline x86::Gp machineRegister(Register name, bool isWide) {
  using x86::Gp;
  constexpr uint32_t kIds[] = {Gp::kIdDi,  Gp::kIdSi, Gp::kIdR8, Gp::kIdR9, Gp::kIdR10,
                               Gp::kIdR11, Gp::kIdAx, Gp::kIdCx, Gp::kIdDx};
  uint32_t id = kIds[static_cast<unsigned>(name)];
  return isWide ? Gp(x86::Gpq(id)) : Gp(x86::Gpd(id));
}

inline asmjit::Label machineLabel(Label label) { return asmjit::Label(static_cast<uint32_t>(label)); }

struct Assembler::Emitter final : asmjit::ErrorHandler {
  explicit Emitter(bool isListed);
  void handleError(asmjit::Error code, const char* message, asmjit::BaseEmitter* origin) override;

  /// An element's address uses rax, and a field's uses `temporary` if references have a wide shift.
  x86::Mem memory(Address address, uint32_t bytes, Register temporary = kRax);
  /// The value as the source of an instruction of this width. A large constant or a field may use `temporary`.
  asmjit::Operand source(const Operand& value, bool isWide, Register temporary = kRcx);
  /// The value's own register, or else `temporary` with the value loaded.
  x86::Gp inRegister(const Operand& value, Register temporary);
  void move(Register target, const Operand& value);
  void moveToVector(const x86::Xmm& target, const Operand& value);
  void moveFromVector(Register target, bool isWide);
  void divide(bool givesRemainder, bool isWide, Register target, const Operand& divisor);
  void truncate(Register target, bool isFromDouble, bool isWide);

  struct Move {
    Register target;
    Operand value;
  };
  void moveAtOnce(std::span<Move> moves);
  void passArguments(std::span<const Argument> arguments, const Operand* method);
  void callRelative(Bytes opcode, uintptr_t address);
  void call(Entrypoint entrypoint);
  void emitSavingStub(Entrypoint leaf, const asmjit::Label& label);

  struct Table {
    asmjit::Label start;
    std::vector<Label> targets;
  };

  asmjit::CodeHolder code;
  asmjit::StringLogger listing;
  x86::Assembler out;
  std::string error;
  /// Until the code is placed each holds an address, which then becomes a distance.
  std::vector<uint32_t> callOperands;
  std::vector<Table> tables;
  std::vector<std::pair<Entrypoint, asmjit::Label>> savingStubs;
};

} // namespace jaot::baseline
